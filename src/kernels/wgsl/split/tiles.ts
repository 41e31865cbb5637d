import { roundUp } from '../../../core/arrays.js';
import type { AdapterTraits } from '../../../core/kernel.js';
import { blocksIn, type SecondMoments } from '../layout.js';
import { SIDE } from '../product/tensor-tiles.js';
import { evenPart } from '../product/tiles.js';

/** So many threads work a block of a product together. */
export const SUBGROUP = 32;

/** Half floats keep fewer bits of small values. A square's error is at most that of one larger by this. */
export const SQUARE_FLOOR = 2 ** -5;

/** The largest share is scaled to this, near the top of a half float's range. */
export const LARGEST_SHARE = 2 ** 15;

/** How a workgroup divides a product among its subgroups. The clusters run down its result. */
export interface SplitTiles {
  /** The subgroups down and across. */
  readonly down: number;
  readonly across: number;
  /** The blocks of the result that each subgroup keeps, down and across. */
  readonly high: number;
  readonly wide: number;
  /** The terms of each sum that are in shared memory at a time. */
  readonly depth: number;
}

/** A row's statistics are its values, and any squares or products of those. */
export interface StatisticsShape {
  readonly columns: number;
  readonly second: SecondMoments;
}

export const threadsOf = ({ down, across }: SplitTiles): number => SUBGROUP * down * across;
export const heightOf = ({ down, high }: SplitTiles): number => SIDE * down * high;
export const breadthOf = ({ across, wide }: SplitTiles): number => SIDE * across * wide;

/** The pairs of columns come first. A score's partial sums then stay small, and lose least. */
export const pairsOf = ({ columns, second }: StatisticsShape): number =>
  second === 'dense' ? blocksIn(columns) : 0;

/** A slot is a pair of columns, or a column. With diagonal moments, it holds a value and its square. */
export const slotsOf = (shape: StatisticsShape): number => pairsOf(shape) + shape.columns;

export const statisticsPerSlot = ({ second }: StatisticsShape): number =>
  second === 'diagonal' ? 2 : 1;

/** The blocks that a row's statistics fill, with `more` slots after them. */
export function statisticBlocks(shape: StatisticsShape, more = 0): number {
  return Math.ceil(((slotsOf(shape) + more) * statisticsPerSlot(shape)) / SIDE);
}

/** The chunks in which a row is scored. */
export const chunksOf = (shape: StatisticsShape, { depth }: SplitTiles): number =>
  Math.ceil((SIDE * statisticBlocks(shape)) / depth);

export const ONE_BLOCK: SplitTiles = { down: 1, across: 1, high: 1, wide: 1, depth: SIDE };

/** A tile takes at most this many blocks of clusters, or half as many with half the subgroups. */
const MOST_HIGH = 8;

/** Rows of this many blocks of statistics, or fewer, are short. */
const SHORT = 6;

/** Rows run across, a block of them for each subgroup. */
export function splitScoreTiles(
  shape: StatisticsShape,
  count: number,
  { hardware }: AdapterTraits,
): SplitTiles {
  if (!hardware) return ONE_BLOCK;
  const length = statisticBlocks(shape);
  // The shortest rows spend their time in the fold, which gains from the registers that a low tile saves.
  const blocks = evenPart(Math.ceil(count / SIDE), length <= 2 ? MOST_HIGH / 2 : MOST_HIGH);
  if (blocks > MOST_HIGH / 2) {
    return { down: 2, across: 4, high: Math.ceil(blocks / 2), wide: 2, depth: 2 * SIDE };
  }
  const across = count > blocks * SIDE || length > 4 * SHORT ? 8 : 4;
  return { down: 1, across, high: blocks, wide: 1, depth: length <= SHORT ? SIDE : 2 * SIDE };
}

/** Statistics run across, and after them a constant, whose sum is the weight. */
export function splitSumTiles(
  shape: StatisticsShape,
  count: number,
  { hardware }: AdapterTraits,
): SplitTiles {
  if (!hardware) return { ...ONE_BLOCK, wide: 2 };
  const length = statisticBlocks(shape, 1);
  const blocks = evenPart(Math.ceil(count / SIDE), MOST_HIGH);
  const tilesOf = (down: number, across: number, breadth: number): SplitTiles => ({
    down,
    across,
    high: Math.ceil(blocks / down),
    wide: Math.ceil(evenPart(length, breadth) / across),
    depth: 2 * SIDE,
  });
  if (blocks <= MOST_HIGH / 2) return tilesOf(2, 2, length <= SHORT ? SHORT : 4);
  // A broad tile takes a sixth less time for each statistic, unless padding eats that up.
  const isBroad = 5 * roundUp(length, 8) <= 6 * roundUp(length, 4);
  return isBroad ? tilesOf(2, 4, 8) : tilesOf(4, 2, 4);
}
