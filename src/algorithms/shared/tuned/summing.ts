import type { TunedForm } from '../../../backends/pass.js';
import { largest, total } from '../../../core/arrays.js';
import type { Centers, Cost, Moments } from '../../../core/jobs.js';
import { type AdapterTraits, LEAST_SCREENED_COLUMNS } from '../../../core/kernel.js';
import type { Frame } from '../../../data/frame.js';
import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Dispatch, Tensor } from '../../../gpu/runtime/driver.js';
import { Readout } from '../../../gpu/runtime/readout.js';
import type { Tile } from '../../../gpu/runtime/tile.js';
import {
  productIndex,
  recordSize,
  type SecondMoments,
  vectorsIn,
} from '../../../kernels/wgsl/layout.js';
import {
  addPartials,
  clearCounter,
  sortLabels,
  sumSorted,
} from '../../../kernels/wgsl/on-demand.js';
import type { ShareName } from '../../../kernels/wgsl/sums/shares.js';
import {
  MARKING_THREADS,
  MASK_ROWS,
  markShares,
  type SparsePlan,
  sparseSums,
} from '../../../kernels/wgsl/sums/sparse-sums.js';
import { addPlan, blockFor, sumGroups, sumTiles } from '../../../kernels/wgsl/sums/tiles.js';
import { weightedSums } from '../../../kernels/wgsl/sums/weighted-sums.js';
import { exactMoments } from '../moments.js';
import { shiftDeviations } from '../weighted-sums.js';
import type { PackedParameters } from './parameters.js';
import { groupsOf, recordScoring, type Scoring, scoringCost, scratchFor } from './scoring.js';
import { recordWhitenedSums, unwhiten } from './whitening.js';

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
function splitsFor(wanted: number, pieces: number, vectors: number): number {
  const affordable = Math.floor(MOST_PARTIALS / (4 * vectors));
  return Math.ceil(pieces / Math.ceil(pieces / Math.min(Math.ceil(wanted), affordable)));
}

/** Adds up the rows of `terms`, and then those of `partials`. */
export function recordTotals(gpu: Commands, traits: AdapterTraits, ...matrices: Tensor[]): Tensor {
  const totals = gpu.scratch([total(matrices.map(({ shape: [, floats] }) => floats))]);
  let place = 0;
  for (const partials of matrices) {
    const [parts, floats] = partials.shape;
    const width = floats / 4;
    const { threads, across } = addPlan(width, traits);
    gpu.dispatch(
      addPartials(threads),
      [Math.ceil(width / across)],
      { partials, totals },
      { parts, width, place, across },
    );
    place += width;
  }
  return totals;
}

/** Enough workgroups to fill a large GPU several times over. */
const GROUPS = 792;

/** A thread adds at most about this many rows in a row, which bounds the rounding error. */
const LONGEST_RUN = 2048;

/** Whether looking for the few responsibilities that matter can pay. */
export function mayBeSparse(
  { count, columns }: Pick<Centers, 'count' | 'columns'>,
  second: SecondMoments,
): boolean {
  return second === 'diagonal' && columns >= LEAST_SCREENED_COLUMNS && count >= 16;
}

/** Marks a tile's responsibilities, and sums them if they are few. */
function recordSparseSums(
  tile: Tile,
  plan: SparsePlan,
  tensors: Dispatch['tensors'],
  settings: Dispatch['settings'],
): void {
  const { gpu, paddedRows } = tile;
  const { count, splits } = settings;
  gpu.dispatch(clearCounter(undefined), [1], { counter: tensors.marks });
  const marking = [paddedRows / MASK_ROWS, Math.ceil(count / MARKING_THREADS)];
  gpu.dispatch(markShares({ width: plan.width }), marking, tensors, settings);
  const groups = Math.ceil((count * vectorsIn(plan.columns)) / plan.threads);
  gpu.dispatch(sparseSums(plan), [groups, splits], tensors, settings);
}

export interface SoftOptions {
  /** Whether the sums are about the anchors, rather than the origin. Default true. */
  readonly anchored?: boolean;
  /** Where responsibilities may be sparse, the logarithm of those that are left out. */
  readonly cutoff?: number;
  readonly whitens?: boolean;
}

/** Sums every row into every cluster, by its share. */
export function softSumming(
  scoring: Scoring,
  share: ShareName,
  second: SecondMoments,
  { anchored = true, cutoff, whitens = false }: SoftOptions = {},
): Summing {
  const { count, traits } = scoring;
  const { columns, width, factors } = scoring.plan;
  const yields = cutoff !== undefined && mayBeSparse({ count, columns }, second);
  const shape = { columns, width, factors, share, second, anchored, yields, whitens };
  const sparse = {
    columns,
    width,
    factors,
    anchored,
    whitens,
    threads: traits.hardware ? 128 : 16,
  };
  const plan = { ...shape, tiles: sumTiles(shape, count, traits) };
  const { x, y } = sumGroups(plan, count);
  const vectors = count * recordSize(columns, second);
  const record = (tiles: readonly Tile[], parameters: Tensor): Tensor => {
    const [{ gpu, paddedRows }] = tiles;
    const scored = scratchFor(tiles, scoring, parameters);
    const wanted = Math.max(
      traits.hardware ? GROUPS / (x * y) : 1,
      total(tiles.map((tile) => tile.paddedRows)) / (LONGEST_RUN * plan.tiles.lanes),
    );
    const splits = splitsFor(wanted, paddedRows / (4 * plan.tiles.fours), vectors);
    const partials = gpu.scratch([splits, 4 * vectors]);
    const rows = largest(tiles.map((tile) => tile.paddedRows));
    const marking = yields
      ? { mask: gpu.scratch([count, rows / 32]), marks: gpu.scratch([1]) }
      : {};
    let firstTerm = 0;
    for (const tile of tiles) {
      gpu.expect(tile.rows * summingCost({ scoring, second }).work);
      recordScoring(tile, scoring, scored, firstTerm);
      const tensors = { ...scored, ...marking, data: tile.data, weights: tile.weights, partials };
      const settings = {
        ...scoring.settings,
        count,
        splits,
        fours: tile.paddedRows / 4,
        isFirst: Number(firstTerm === 0),
      };
      if (yields) recordSparseSums(tile, sparse, tensors, { ...settings, cutoff });
      gpu.dispatch(weightedSums(plan), [x, y, splits], tensors, settings);
      if (whitens) recordWhitenedSums(tile, scoring, tensors, settings);
      firstTerm += groupsOf(scoring, tile);
    }
    return recordTotals(gpu, traits, scored.terms, partials);
  };
  return { scoring, second, anchored, whitens, record };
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
  return { scoring, second, anchored: true, record };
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
