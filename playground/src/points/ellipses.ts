import type { CovarianceType, MixtureParameters } from 'gpu-em';
import { dot } from './moments.js';

const CORNERS = 72;

/** Gives the covariance of two combinations of the columns. */
export type Covariance = (a: number[], b: number[]) => number;

/** That of component m. A spherical variance is in the units of `scales`. */
export function covarianceOf(
  { covariances }: MixtureParameters,
  type: CovarianceType,
  m: number,
  scales?: readonly number[],
): Covariance {
  const own = type === 'tied' || type === 'EEE' ? covariances : covariances[m];
  const times = (b: number[]): number[] => {
    if (typeof own === 'number') return b.map((value, d) => own * (scales?.[d] ?? 1) ** 2 * value);
    if (typeof own[0] === 'number') return b.map((value, d) => (own as number[])[d] * value);
    return (own as number[][]).map((row) => dot(row, b));
  };
  return (a, b) => dot(a, times(b));
}

/** A component's outline at so many standard deviations: a circle, times its Cholesky factor in the plot's plane. */
export function ellipse(
  [x, y]: number[],
  covariance: Covariance,
  [across, up]: number[][],
  deviations: number,
): number[][] {
  const a = Math.sqrt(covariance(across, across));
  const b = covariance(across, up) / a;
  const c = Math.sqrt(Math.max(covariance(up, up) - b * b, 0));
  return Array.from({ length: CORNERS }, (_, i) => {
    const angle = (2 * Math.PI * i) / CORNERS;
    const [u, v] = [deviations * Math.cos(angle), deviations * Math.sin(angle)];
    return [x + a * u, y + b * u + c * v];
  });
}
