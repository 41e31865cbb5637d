import { columnOf } from '../../core/arrays.js';
import type { Gaussians, Moments } from '../../core/jobs.js';
import type { Tensor } from '../../gpu/runtime/driver.js';
import { padded, RUN } from '../../gpu/runtime/extents.js';
import type { Readout } from '../../gpu/runtime/readout.js';
import type { DevicePoints, Tile } from '../../gpu/runtime/tile.js';
import { sumMoments } from '../../kernels/portable/mixture/compiled.js';
import { launchScatter, scatterSums, unpackScatter, type Whitening } from './dense-scatter.js';
import {
  centerSumLengths,
  inDataUnits,
  launchDeviations,
  launchWeights,
  shiftDeviations,
} from './weighted-sums.js';

/** The lengths of the moments of `count` components. */
export function momentLengths({
  count,
  columns,
  dense,
}: MomentShape): Record<keyof Moments, number> {
  const scatter = count * columns * (dense ? columns : 1);
  return { ...centerSumLengths({ count, columns }), scatter };
}

type MomentShape = Pick<Gaussians, 'count' | 'columns' | 'dense'>;

/** The floats that summing the moments keeps for each row. */
export function momentScratch({ count, columns, dense }: MomentShape): number {
  return padded(count) * Math.max(1, (dense ? scatterSums(columns) : 2 * columns) / RUN);
}

/**
 * The moments about the anchors as they were meant, from those about anchors that rounding moved by e.
 * Σp(δ + e)(δ + e)ᵀ = Σpδδᵀ + e·Σpδᵀ + Σp(δ + e)·eᵀ.
 */
export function exactMoments(sums: Moments, error: Float64Array): Moments {
  const { weight, scatter } = sums;
  const columns = error.length / weight.length;
  const dense = scatter.length > error.length;
  const deviation = shiftDeviations(sums.deviation, weight, error);
  for (let first = 0, at = 0; first < error.length; first += columns) {
    for (let a = first; a < first + columns; a++) {
      const end = dense ? first + columns : a + 1;
      for (let b = dense ? first : a; b < end; b++) {
        scatter[at++] += error[a] * sums.deviation[b] + deviation[a] * error[b];
      }
    }
  }
  return { weight, deviation, scatter };
}

/** The moments under the N×M `shares`, and the sums of each row's four `rowTerms`. */
export function readMoments(
  tile: Tile,
  { count, columns, dense }: MomentShape,
  { shares, rowTerms }: { shares: Tensor; rowTerms: Tensor },
  anchors: DevicePoints,
  whitening?: Whitening,
): Readout<{ moments: Moments; totals: Float64Array }> {
  const { gpu, data, runs } = tile;
  const partials = dense
    ? [
        launchDeviations(tile, shares, anchors.tensor),
        launchScatter(tile, shares, anchors.tensor, whitening),
      ]
    : [
        gpu.launch(
          sumMoments,
          [runs, columns, 2 * padded(count)],
          { run: RUN },
          data,
          shares,
          anchors.tensor,
        ),
      ];
  const readout = tile.readSums(launchWeights(tile, shares, rowTerms), ...partials);
  return readout.map(([weights, sums, products]) => {
    const deviation = inDataUnits(tile, dense ? sums : columnOf(sums, 0, 2), count);
    const scatter = dense
      ? unpackScatter(tile, count, products, whitening)
      : inDataUnits(tile, columnOf(sums, 1, 2), count, 2);
    const weight = weights.slice(0, count);
    return {
      moments: exactMoments({ weight, deviation, scatter }, anchors.error),
      totals: weights.slice(-4),
    };
  });
}
