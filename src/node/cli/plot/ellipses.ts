import type { GaussianMixtureOptions } from '../../../index.js';
import type { Mixture } from '../methods.js';

const CORNERS = 72;
export const DEVIATIONS = 2;

function covarianceOf(model: Mixture): (m: number, a: number, b: number) => number {
  const { covarianceType: type } = model.toJSON().options as GaussianMixtureOptions;
  const { covariances, scaling } = model;
  return (m, a, b) => {
    if (type === 'tied' || type === 'EEE') return (covariances as number[][])[a][b];
    const own = covariances[m];
    // A spherical variance is in the scaled units.
    const entry = typeof own === 'number' ? own * (scaling?.scale[a] ?? 1) ** 2 : own[a];
    if (typeof entry !== 'number') return entry[b];
    return a === b ? entry : 0;
  };
}

/** Each component's ellipse in columns `x` and `y`, from its spreads and their correlation. */
export function ellipsesOf(model: Mixture, x: number, y: number): number[][][] {
  const covariance = covarianceOf(model);
  return model.means.map((mean, m) => {
    const [spreadX, spreadY] = [x, y].map((d) => Math.sqrt(covariance(m, d, d)));
    const correlation = covariance(m, x, y) / (spreadX * spreadY);
    const phase = Math.acos(Math.min(Math.max(correlation, -1), 1));
    return Array.from({ length: CORNERS + 1 }, (_, corner) => {
      const angle = (2 * Math.PI * corner) / CORNERS;
      return [
        mean[x] + DEVIATIONS * spreadX * Math.cos(angle),
        mean[y] + DEVIATIONS * spreadY * Math.cos(angle + phase),
      ];
    });
  });
}
