import { concatenate, range, rowOf } from '../../core/arrays.js';
import { type Mixture, momentShape, variancesOf } from './mixture.js';
import type { Estimates } from './update.js';

/**
 * Neal and Hinton's incremental EM (1998): the estimates of a batch together with the earlier rows,
 * which the mixture and its components' sizes stand for. With shares p and q, and δ between the means,
 *
 *   μ = μ_earlier + q·δ      S = p·S_earlier + q·S_batch + p·q·δδᵀ
 */
export function pooledWith(
  mixture: Mixture,
  earlier: Float64Array,
  regCovar: number,
  batch: Estimates,
): Estimates {
  const { model, count, columns: numeric, categories = [] } = mixture;
  const { columns, dense } = momentShape(mixture);
  // The mean of a level's column is its probability.
  const tables = [mixture.means, ...categories.map(({ probabilities }) => probabilities)];
  const earlierMeans = concatenate(
    range(count).map((m) =>
      concatenate(tables.map((table) => rowOf(table, m, table.length / count))),
    ),
  );
  // A tied covariance stands for each component's own, which the M-step only averages again.
  const covariances = model.dense ? mixture.covariances : variancesOf(mixture);
  const sizes = batch.sizes.map((size, m) => size + earlier[m]);
  const batchShares = batch.sizes.map((size, m) => size / sizes[m]);
  const gaps = batch.means.map((mean, at) => mean - earlierMeans[at]);
  // Noise has no mean or spread, and the M-step drops what stands in their place.
  const means = gaps.map(
    (gap, at) => earlierMeans[at] + batchShares[Math.floor(at / columns)] * gap,
  );
  const area = batch.spreads.length / sizes.length;
  const spreads = batch.spreads.map((spread, at) => {
    const [m, b] = [Math.floor(at / area), at % columns];
    const a = dense ? Math.floor(at / columns) % columns : b;
    if (a >= numeric || b >= numeric) return spread;
    const own = (dense ? m * numeric + a : m) * numeric + b;
    const [p, q] = [earlier[m] / sizes[m], batchShares[m]];
    const before = covariances[own % covariances.length] - (a === b ? regCovar : 0);
    return p * before + q * spread + p * q * (gaps[m * columns + a] * gaps[m * columns + b]);
  });
  return { ...batch, sizes, means, spreads };
}
