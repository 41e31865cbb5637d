import type { CenterSums, Centers } from '../../core/jobs.js';
import type { Tensor } from '../../gpu/runtime/driver.js';
import { padded, RUN } from '../../gpu/runtime/extents.js';
import type { Readout } from '../../gpu/runtime/readout.js';
import type { DevicePoints, Tile } from '../../gpu/runtime/tile.js';
import { estimateAlpha, estimateMean } from '../../kernels/portable/mixture/compiled.js';

// The sums that move a centre. The N×K `shares` p say how much of each row belongs to each centre:
// they are a mixture's responsibilities, c-means' memberships, or k-means' assignments.

/** runs × K: Σp. After those, the sums of each row's four `rowTerms`, if there are any. */
export function launchWeights({ gpu, runs }: Tile, shares: Tensor, rowTerms?: Tensor): Tensor {
  const [, width] = shares.shape;
  const shape = [runs, rowTerms ? width + 4 : width];
  return gpu.launch(estimateAlpha, shape, { run: RUN }, shares, rowTerms ?? shares, width);
}

/** runs × D × K: Σp(x − anchor). */
export function launchDeviations(tile: Tile, shares: Tensor, anchors: Tensor): Tensor {
  const shape = [tile.runs, ...anchors.shape];
  return tile.gpu.launch(estimateMean, shape, { run: RUN }, tile.data, shares, anchors);
}

/** Turns sums that were read as D × padded(K) into K×D, in the data's units to the given power. */
export function inDataUnits(
  tile: Tile,
  sums: Float64Array,
  count: number,
  power = 1,
): Float64Array {
  const { columns, frame } = tile;
  const width = padded(count);
  const converted = new Float64Array(count * columns);
  for (let d = 0; d < columns; d++) {
    const unit = frame.unit[d] ** power;
    for (let k = 0; k < count; k++) converted[k * columns + d] = sums[d * width + k] * unit;
  }
  return converted;
}

/** Σp(δ + shift), from Σpδ and Σp: the same sums, about an anchor moved by −shift. */
export function shiftDeviations(
  deviation: Float64Array,
  weight: Float64Array,
  shift: Float64Array,
): Float64Array {
  const columns = deviation.length / weight.length;
  const shifted = new Float64Array(deviation.length);
  for (let k = 0, at = 0; k < weight.length; k++) {
    for (let d = 0; d < columns; d++, at++) shifted[at] = deviation[at] + weight[k] * shift[at];
  }
  return shifted;
}

/** Σp and Σp(x − point) over the tile, times `unit`, and the sums of each row's four `rowTerms`. */
export function readCenterSums(
  tile: Tile,
  shares: Tensor,
  points: DevicePoints,
  rowTerms?: Tensor,
  unit = 1,
): Readout<{ sums: CenterSums; totals: Float64Array }> {
  const count = points.error.length / tile.columns;
  const readout = tile.readSums(
    launchWeights(tile, shares, rowTerms),
    launchDeviations(tile, shares, points.tensor),
  );
  return readout.map(([weights, deviations]) => {
    for (let i = 0; i < deviations.length; i++) deviations[i] *= unit;
    const weight = weights.slice(0, count).map((sum) => sum * unit);
    const deviation = shiftDeviations(inDataUnits(tile, deviations, count), weight, points.error);
    return { sums: { weight, deviation }, totals: weights.slice(padded(count)) };
  });
}

/** The lengths of those sums. */
export function centerSumLengths({
  count,
  columns,
}: Pick<Centers, 'count' | 'columns'>): Record<keyof CenterSums, number> {
  return { weight: count, deviation: count * columns };
}

/** anchor + Σpδ / Σp. A cluster with no weight stays at its anchor. */
export function weightedMeans(
  anchors: Float64Array,
  { weight, deviation }: CenterSums,
): Float64Array {
  const columns = anchors.length / weight.length;
  const means = anchors.slice();
  for (let k = 0; k < weight.length; k++) {
    if (weight[k] === 0) continue;
    for (let at = k * columns; at < (k + 1) * columns; at++) means[at] += deviation[at] / weight[k];
  }
  return means;
}
