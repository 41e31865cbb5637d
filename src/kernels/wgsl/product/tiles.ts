import { roundUp } from '../../../core/arrays.js';
import type { AdapterTraits } from '../../../core/kernel.js';
import { type Factors, factorRows } from '../layout.js';
import type { MeasureName } from './measures.js';

export const FACTORS_OF: Readonly<Record<MeasureName, Factors>> = {
  distance: 'none',
  dot: 'none',
  diagonal: 'diagonal',
  shifted: 'diagonal',
  triangular: 'triangular',
};

/** How a workgroup divides its rows, the clusters and the columns among its threads. */
export interface ProductTiles {
  /** A thread takes this many fours of rows, and this many clusters. */
  readonly fours: number;
  readonly clusters: number;
  /** The threads along the clusters, and along the rows. */
  readonly across: number;
  readonly down: number;
  /** The columns that are in shared memory at a time. */
  readonly depth: number;
  /** Whether the loop over those columns is written out. */
  readonly isUnrolled: boolean;
}

/** The 16 KB that every adapter has, in vectors. */
export const SHARED_VECTORS = 1024;

export const rowsOf = ({ fours, down }: ProductTiles): number => 4 * fours * down;

export const powerOfTwoWithin = (value: number): number =>
  2 ** Math.floor(Math.log2(Math.max(value, 1)));

/** The fewest equal parts of at most `most` that cover `whole`, so that little padding is needed. */
export function evenPart(whole: number, most: number): number {
  return Math.ceil(whole / Math.ceil(whole / most));
}

type ThreadGrid = Pick<ProductTiles, 'fours' | 'clusters' | 'across' | 'down'>;

/** As many columns as shared memory holds, up to `most`. */
function depthOf(
  { fours, clusters, across, down }: ThreadGrid,
  measure: MeasureName,
  columns: number,
  most: number,
): number {
  if (measure === 'triangular') return Math.min(factorRows(columns), columns);
  const operands = (clusters / 4) * (FACTORS_OF[measure] === 'none' ? 1 : 2);
  const fitting = SHARED_VECTORS / (fours * down + 1 + operands * across);
  return evenPart(columns, powerOfTwoWithin(Math.min(fitting, most)));
}

/** A software renderer takes longer to compile a shader than to run it, so it gets the shortest. */
function softwareTiles(measure: MeasureName, columns: number): ProductTiles {
  const threads = { fours: 1, clusters: measure === 'triangular' ? 1 : 4, across: 1, down: 16 };
  return { ...threads, depth: depthOf(threads, measure, columns, 2), isUnrolled: false };
}

/** In rows this long, a workgroup reads memory sooner if it takes fewer of them, and more of each at a time. */
const LONG_ROW = 128;

/** The fours of rows that a thread takes. Fewer leave room for more threads, and more share each read. */
function foursOf(measure: MeasureName, count: number, columns: number, across: number): number {
  if (measure === 'triangular' && columns <= 12) return 1;
  if (measure === 'triangular') return count > 32 && columns > 16 ? 4 : across > 2 ? 2 : 1;
  const isSmallMixture = FACTORS_OF[measure] === 'diagonal' && count <= 64;
  return across > (columns < LONG_ROW ? 2 : 3) && !isSmallMixture ? 2 : 1;
}

/** A thread keeps up to 8×8 sums, which then share each read. With few clusters it takes fewer. */
export function productTiles(
  measure: MeasureName,
  count: number,
  columns: number,
  { hardware }: AdapterTraits,
  hasLongFold = false,
): ProductTiles {
  if (!hardware) return softwareTiles(measure, columns);
  // In few columns, a fold that needs many registers takes most of the time.
  const isFolding = hasLongFold && columns < 128;
  const clusters = measure === 'triangular' ? 1 : count > 64 && !isFolding ? 8 : 4;
  // Many clusters leave few rows in a window of scores, and a workgroup then takes fewer of them.
  const isMany = clusters === 8 && count > 256;
  const across = isMany ? 16 : evenPart(Math.ceil(count / clusters), 8);
  const fours = foursOf(measure, count, columns, across);
  const mostFours = columns >= LONG_ROW && measure !== 'triangular' && across > 2 ? 32 : 64;
  const down = Math.min(powerOfTwoWithin(192 / across), mostFours / fours);
  const threads = { fours, clusters, across, down };
  return { ...threads, depth: depthOf(threads, measure, columns, 16), isUnrolled: true };
}

/** Half as fast as `productTiles`, but the same for any number of clusters, and quick to compile. */
export function plainTiles(
  measure: MeasureName,
  columns: number,
  { hardware }: AdapterTraits,
): ProductTiles {
  if (!hardware) return softwareTiles(measure, columns);
  const threads = { fours: 1, clusters: measure === 'triangular' ? 1 : 4, across: 8, down: 16 };
  return { ...threads, depth: depthOf(threads, measure, columns, 16), isUnrolled: false };
}

/** A second look mostly has few rows, so each workgroup takes few, and many clusters at once. */
export function secondLookTiles(
  count: number,
  columns: number,
  { hardware }: AdapterTraits,
): ProductTiles {
  if (!hardware) return softwareTiles('distance', columns);
  const across = evenPart(Math.ceil(count / 4), 32);
  const down = Math.min(Math.max(powerOfTwoWithin(128 / across), 8), 32);
  const threads = { fours: 1, clusters: 4, across, down };
  return { ...threads, depth: depthOf(threads, 'distance', columns, 32), isUnrolled: false };
}

/** The clusters, padded to whole tiles and whole vectors. */
export function widthOfTiles(count: number, { clusters, across }: ProductTiles): number {
  return roundUp(roundUp(count, clusters * across), 4);
}
