import { roundUp } from '../../../core/arrays.js';
import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import type { Tile } from '../../../gpu/runtime/tile.js';
import type { Target } from '../../../gpu/runtime/tiling.js';
import { parameterLayout, SECOND_OF } from '../../../kernels/wgsl/layout.js';
import { splitCoefficients, splitScores } from '../../../kernels/wgsl/on-demand.js';
import { SIDE } from '../../../kernels/wgsl/product/tensor-tiles.js';
import {
  breadthOf,
  chunksOf,
  heightOf,
  type SplitTiles,
  type StatisticsShape,
  slotsOf,
  statisticsPerSlot,
} from '../../../kernels/wgsl/split/tiles.js';
import type { Scored, Scoring } from './scoring.js';

/** Folding a score takes about as long as multiplying this many statistics in float32. */
const FOLD_COST = 24;

/** Splitting a row pays from this many multiply-adds for it, in more than one block of clusters. */
const LEAST_ROW_WORK = 3000;

export function repaysSplitting(
  shape: StatisticsShape,
  count: number,
  { rows, traits, maySplit }: Target,
): boolean {
  const rowWork = count * (slotsOf(shape) * statisticsPerSlot(shape) + FOLD_COST);
  const isLarge = count > SIDE && rowWork >= LEAST_ROW_WORK;
  return (
    Boolean(maySplit) && (isLarge || !traits.hardware) && rows * rowWork >= 2 * traits.fastFormWork
  );
}

/** The clusters with their padding, and the chunks of each one's coefficients. */
function extentsOf(
  { plan: { columns, factors }, count }: Scoring,
  tiles: SplitTiles,
): Record<'lines' | 'chunks', number> {
  const chunks = chunksOf({ columns, second: SECOND_OF[factors] }, tiles);
  return { lines: roundUp(count, heightOf(tiles)), chunks };
}

/** The parameters as tensor cores take them. All tiles of a pass share these. */
export function recordCoefficients(
  gpu: Commands,
  scoring: Scoring,
  tiles: SplitTiles,
  parameters: Tensor,
): Tensor {
  const { plan, count, traits } = scoring;
  const { columns, width, factors } = plan;
  const { lines, chunks } = extentsOf(scoring, tiles);
  const { depth } = tiles;
  const coefficients = gpu.scratch([lines, 4 + chunks * depth]);
  const threads = traits.hardware ? 256 : 4;
  gpu.dispatch(
    splitCoefficients({ columns, width, factors, chunks, depth, threads }),
    [lines],
    { coefficients, parameters },
    { count, lines },
  );
  return coefficients;
}

export function recordSplitScores(
  { gpu, data, weights, paddedRows }: Tile,
  scoring: Scoring,
  tiles: SplitTiles,
  scored: Scored,
  firstTerm: number,
): void {
  const { plan, count, settings } = scoring;
  const { columns, width, factors, fold } = plan;
  const { lines, chunks } = extentsOf(scoring, tiles);
  const tileCount = lines / heightOf(tiles);
  // A subgroup gives up after this many, so that no submission takes much longer than was planned.
  const mostLooks = 4 * SIDE * looksThatPay(count);
  gpu.dispatch(
    splitScores({ columns, factors, fold, tiles }),
    [paddedRows / breadthOf(tiles)],
    { ...scored, data, weights },
    { ...settings, ...parameterLayout(plan), width, tileCount, chunks, firstTerm, mostLooks },
  );
}

/** The entry of the terms that counts the second looks. */
const LOOKS = 3;

/** Past this many second looks for each row, the shaders in float32 are faster. */
const looksThatPay = (count: number): number => 1.25 + count / 64;

/** Whether a pass's terms show that its rows or its clusters do not suit split half floats. */
export function isUnsuited(
  { splitTiles, count }: Scoring,
  terms: Float32Array,
  rows: number,
): boolean {
  return Boolean(splitTiles) && !(terms[LOOKS] <= looksThatPay(count) * rows);
}

/** Each row's share may be off by 2^−40 of the largest. A sum of at least this many of those keeps 17 bits. */
export const LEAST_SHARES_A_ROW = 2 ** -23;
