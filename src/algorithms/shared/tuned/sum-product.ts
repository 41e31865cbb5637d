import { total } from '../../../core/arrays.js';
import type { Shader } from '../../../core/kernel.js';
import { splitSums, weightedSums } from '../../../kernels/wgsl/on-demand.js';
import { SIDE } from '../../../kernels/wgsl/product/tensor-tiles.js';
import {
  breadthOf,
  heightOf,
  splitSumTiles,
  statisticBlocks,
  threadsOf,
} from '../../../kernels/wgsl/split/tiles.js';
import { type SumPlan, sumGroups, sumTiles } from '../../../kernels/wgsl/sums/tiles.js';
import type { Scoring } from './scoring.js';

/** A shader that sums all rows by their shares, and how to deal the rows out to it. */
export interface SumProduct {
  readonly shader: Shader;
  /** Its workgroups along the sums and along the clusters. */
  readonly x: number;
  readonly y: number;
  /** The workgroups that fill a large GPU several times over. A few more would leave it nearly idle for one more round. */
  readonly groups: number;
  /** The rows that a workgroup takes at a time. */
  readonly step: number;
  /** Gathering a row takes about as long as multiplying this many. */
  readonly gatherCost: number;
  /** Into how many parts the rows of these tiles should be split, to bound the rounding error. */
  leastSplits(heights: readonly number[]): number;
  /** In how many dispatches a tile goes, if there is only room for fewer. */
  runs(height: number, splits: number): number;
}

const GROUPS = 792;

/** A thread adds at most about this many rows in a row. */
const LONGEST_RUN = 2048;

/** Tensor cores add 16 rows at a time. But they cut their sums off, so that their errors add up. */
const LONGEST_SPLIT_RUN = 4096;

export function sumProduct(
  shape: Omit<SumPlan, 'tiles'>,
  { count, traits, splitTiles }: Scoring,
): SumProduct {
  if (splitTiles) {
    const tiles = splitSumTiles(shape, count, traits);
    return {
      shader: splitSums({ ...shape, tiles }),
      x: Math.ceil((SIDE * statisticBlocks(shape, 1)) / breadthOf(tiles)),
      y: Math.ceil(count / heightOf(tiles)),
      groups: (GROUPS * 128) / threadsOf(tiles),
      step: tiles.depth,
      gatherCost: 16,
      leastSplits: ([first]) => first / LONGEST_SPLIT_RUN,
      runs: (height, splits) => Math.ceil(height / (splits * LONGEST_SPLIT_RUN)),
    };
  }
  const plan = { ...shape, tiles: sumTiles(shape, count, traits) };
  return {
    shader: weightedSums(plan),
    ...sumGroups(plan, count),
    groups: GROUPS,
    step: 4 * plan.tiles.fours,
    gatherCost: 8,
    leastSplits: (heights) => total(heights) / (LONGEST_RUN * plan.tiles.lanes),
    runs: () => 1,
  };
}
