import type { CovarianceType, MixtureParameters } from 'gpu-em';

const CORNERS = 72;

/** The entries xx, xy and yy of component m's covariance. */
function covarianceOf(
  { covariances }: MixtureParameters,
  type: CovarianceType,
  m: number,
): number[] {
  const entries = [type === 'tied' ? covariances : covariances[m]].flat(3);
  if (type === 'spherical') return [entries[0], 0, entries[0]];
  return type === 'diag' ? [entries[0], 0, entries[1]] : [entries[0], entries[1], entries[3]];
}

/** The outline of component m at so many standard deviations: a circle, times its Cholesky factor. */
export function ellipse(
  mixture: MixtureParameters,
  type: CovarianceType,
  m: number,
  deviations: number,
): number[][] {
  const [xx, xy, yy] = covarianceOf(mixture, type, m);
  const [x, y] = mixture.means[m];
  const a = Math.sqrt(xx);
  const b = xy / a;
  const c = Math.sqrt(Math.max(yy - b * b, 0));
  return Array.from({ length: CORNERS }, (_, i) => {
    const angle = (2 * Math.PI * i) / CORNERS;
    const [u, v] = [deviations * Math.cos(angle), deviations * Math.sin(angle)];
    return [x + a * u, y + b * u + c * v];
  });
}
