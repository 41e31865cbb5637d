import { COVARIANCE_MODELS } from '../../src/algorithms/gaussian-mixture/covariance-models.js';
import { toGaussians } from '../../src/algorithms/gaussian-mixture/mixture.js';
import { centersOf } from '../../src/algorithms/shared/distances.js';
import { grid } from './tile.js';

function gaussiansOf({ count, columns, centers }, type) {
  const entry = (m, i, j) => (i === j ? 1 + (m + i) / 4 : 0.1);
  const covariances = grid(count, columns, (m, i) =>
    type === 'diag' ? entry(m, i, i) : grid(1, columns, (_, j) => entry(m, i, j)),
  );
  return toGaussians({
    model: COVARIANCE_MODELS[type],
    count,
    columns,
    weights: Float64Array.from(grid(1, count, (_, m) => (2 * (m + 1)) / (count * (count + 1)))),
    means: centers,
    covariances: Float64Array.from(covariances.flat()),
  });
}

/** A job of every kind. Each pass is tried on those that its schema takes. */
export function jobsFor(made) {
  const { centers: means, columns } = made;
  const centers = centersOf(means, columns);
  const anchors = means.map((value) => value + 0.25);
  const gaussians = ['diag', 'full'].map((type) => gaussiansOf(made, type));
  return [
    undefined,
    centers,
    ...[undefined, means.slice().reverse()].map((before) => ({
      ...centers,
      before,
      origin: anchors.slice(0, columns),
      rounders: new Float64Array(2 * (columns + 1)).fill(3 * 2 ** 48).fill(3, columns + 1),
    })),
    { ...centers, amount: Math.min(centers.count, 2) },
    { ...centers, weights: means.slice(0, centers.count).map(Math.abs) },
    { ...centers, fuzziness: 1.7 },
    ...[true, false].map((flat) => ({ ...centers, bandwidth: 1.1 * Math.sqrt(columns), flat })),
    ...[true, false].map((dense) => ({ ...centers, anchors, dense })),
    ...gaussians,
    ...gaussians.map((one) => ({ gaussians: one, anchors })),
  ];
}
