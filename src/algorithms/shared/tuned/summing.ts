import type { TunedForm } from '../../../backends/pass.js';
import { largest, total } from '../../../core/arrays.js';
import type { Centers, Cost, Moments } from '../../../core/jobs.js';
import { type AdapterTraits } from '../../../core/kernel.js';
import type { Frame } from '../../../data/frame.js';
import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { Readout } from '../../../gpu/runtime/readout.js';
import type { Tile } from '../../../gpu/runtime/tile.js';
import {
  productIndex,
  recordSize,
  type SecondMoments,
  vectorsIn,
} from '../../../kernels/wgsl/layout.js';
import { addPartials, sortLabels, sumSorted } from '../../../kernels/wgsl/on-demand.js';
import { addPlan, blockFor } from '../../../kernels/wgsl/sums/tiles.js';
import { exactMoments } from '../moments.js';
import { shiftDeviations } from '../weighted-sums.js';
import type { PackedParameters } from './parameters.js';
import { recordScoring, type Scoring, scoringCost, scratchFor } from './scoring.js';
import { unwhiten } from './whitening.js';

/** A whole tuned pass that yields each cluster's sums. */
export interface Summing {
  readonly scoring: Scoring;
  readonly second: SecondMoments;
  readonly anchored: boolean;
  /** Whether the components that the parameters mark are summed in whitened coordinates. */
  readonly whitens?: boolean;
  /** Only where it does not follow from the scoring. */
  readonly cost?: Cost;
  /** Returns the totals: a vector of the pass's terms, and then each cluster's record. */
  record(tiles: readonly Tile[], parameters: Tensor): Tensor;
}

/** Partial sums may take this many floats. */
const MOST_PARTIALS = 2 ** 24;

/** Whether one set of the sums fits. */
export function sumsFit(
  { count, columns }: Pick<Centers, 'count' | 'columns'>,
  second: SecondMoments,
): boolean {
  return 4 * count * recordSize(columns, second) <= MOST_PARTIALS;
}

/** Into how many parts to split the rows: `wanted`, if the rows and the memory allow it. */
export function splitsFor(wanted: number, pieces: number, vectors: number): number {
  const affordable = Math.max(Math.floor(MOST_PARTIALS / (4 * vectors)), 1);
  return Math.ceil(pieces / Math.ceil(pieces / Math.min(Math.ceil(wanted), affordable)));
}

/** Adds up the rows of `partials`, into `totals` from its vector number `place` on. */
export function recordSum(
  gpu: Commands,
  traits: AdapterTraits,
  partials: Tensor,
  totals: Tensor,
  place = 0,
): void {
  const [parts, floats] = partials.shape;
  const width = floats / 4;
  const { threads, across } = addPlan(width, traits);
  const settings = { parts, width, place, across };
  gpu.dispatch(addPartials(threads), [Math.ceil(width / across)], { partials, totals }, settings);
}

/** Adds up the rows of `terms`, and then those of `partials`. */
export function recordTotals(gpu: Commands, traits: AdapterTraits, ...matrices: Tensor[]): Tensor {
  const totals = gpu.scratch([total(matrices.map(({ shape: [, floats] }) => floats))]);
  let place = 0;
  for (const partials of matrices) {
    recordSum(gpu, traits, partials, totals, place);
    place += partials.shape[1] / 4;
  }
  return totals;
}

/** Sums each row into its own cluster alone. The first term is the inertia. */
export function hardSumming(scoring: Scoring, second: 'none' | 'diagonal' = 'none'): Summing {
  const { count, traits } = scoring;
  const { columns, width, factors } = scoring.plan;
  const block = blockFor(count, traits);
  const threads = traits.hardware ? 256 : 16;
  const vectors = count * recordSize(columns, second);
  const record = (tiles: readonly Tile[], parameters: Tensor): Tensor => {
    const [{ gpu }] = tiles;
    const scored = scratchFor(tiles, scoring, parameters);
    const blocksOf = (tile: Tile): number => Math.ceil(tile.paddedRows / block);
    const mostBlocks = largest(tiles.map(blocksOf));
    // As many splits as there can be, since one cluster may hold most of the rows.
    const splits = splitsFor(
      traits.hardware ? mostBlocks : Math.ceil(mostBlocks / 8),
      mostBlocks,
      vectors * 2,
    );
    const groups = Math.ceil((splits * count * vectorsIn(columns)) / threads);
    const keys = gpu.scratch([mostBlocks, block]);
    const starts = gpu.scratch([mostBlocks, count + 1]);
    const partials = gpu.scratch([splits, 4 * vectors]);
    const terms = gpu.scratch([tiles.length * groups, 4]);
    tiles.forEach((tile, i) => {
      gpu.expect(tile.rows * scoringCost(scoring).work);
      recordScoring(tile, scoring, scored);
      const blocks = blocksOf(tile);
      const tensors = {
        ...scored,
        data: tile.data,
        weights: tile.weights,
        keys,
        starts,
        partials,
        terms,
      };
      const settings = {
        count,
        rows: tile.rows,
        blocks,
        splits,
        isFirst: Number(i === 0),
        firstTerm: i * groups,
        recordSize: recordSize(columns, second),
      };
      gpu.dispatch(sortLabels({ block, threads }), [blocks], tensors, settings);
      gpu.dispatch(
        sumSorted({ columns, width, factors, block, threads }),
        [groups],
        tensors,
        settings,
      );
    });
    return recordTotals(gpu, traits, terms, partials);
  };
  // Each block of rows, even a last one that is not full, keeps where each cluster starts.
  const cost = { work: scoringCost(scoring).work, scratch: Math.max((2 * count) / block, 1) };
  return { scoring, second, anchored: true, cost, record };
}

/** The totals' records as moments in the data's units, times `scale`. */
export function unpackTotals(
  totals: Float32Array,
  { scoring, second }: Summing,
  frame: Frame,
  scale: number,
  whitening?: Float32Array,
): Moments {
  const { unit } = frame;
  const {
    count,
    plan: { columns },
  } = scoring;
  const record = 4 * recordSize(columns, second);
  const squares = 4 + 4 * vectorsIn(columns);
  const weight = new Float64Array(count);
  const deviation = new Float64Array(count * columns);
  const scatter = new Float64Array(
    { none: 0, diagonal: 1, dense: columns }[second] * deviation.length,
  );
  for (let k = 0, at = 0; k < count; k++) {
    const first = 4 + k * record;
    weight[k] = totals[first] * scale;
    for (let a = 0; a < columns; a++, at++) {
      const factor = unit[a] * scale;
      deviation[at] = totals[first + 4 + a] * factor;
      if (second === 'diagonal') scatter[at] = totals[first + squares + a] * factor * unit[a];
      for (let b = 0; second === 'dense' && b <= a; b++) {
        const sum = totals[first + squares + productIndex(a, b)] * factor * unit[b];
        scatter[at * columns + b] = scatter[(k * columns + b) * columns + a] = sum;
      }
    }
  }
  if (whitening && second === 'dense') unwhiten(scatter, whitening, frame);
  return { weight, deviation, scatter };
}

/** A tuned form whose result is made from the moments and the terms, both times the weights' unit. */
export function sumForm<Sums>(
  summing: Summing,
  parameters: PackedParameters,
  finish: (moments: Moments, terms: Float64Array) => Sums,
): TunedForm<Sums> {
  return {
    cost: summingCost(summing),
    parameters: parameters.values,
    addsTiles: true,
    record: (tiles, uploaded) =>
      new Readout([summing.record(tiles, uploaded)], ([totals]) => {
        const [{ frame, weightUnit }] = tiles;
        const rounded = unpackTotals(totals, summing, frame, weightUnit, parameters.whitening);
        const terms = Float64Array.from(totals.subarray(0, 4), (term) => term * weightUnit);
        if (summing.second !== 'none')
          return finish(exactMoments(rounded, parameters.error), terms);
        const deviation = shiftDeviations(rounded.deviation, rounded.weight, parameters.error);
        return finish({ ...rounded, deviation }, terms);
      }),
  };
}

export function summingCost({
  scoring,
  second,
  cost,
}: Pick<Summing, 'scoring' | 'second' | 'cost'>): Cost {
  if (cost) return cost;
  const { work, scratch } = scoringCost(scoring);
  const isDivision = second === 'dense' && scoring.plan.factors === 'none';
  return { work: isDivision ? work * scoring.plan.columns : work, scratch };
}
