import { roundUp } from '../../../core/arrays.js';
import type { AdapterTraits } from '../../../core/kernel.js';
import { blocksIn, type ParameterShape, type SecondMoments, vectorsIn } from '../layout.js';
import { evenPart, powerOfTwoWithin, SHARED_VECTORS } from '../product/tiles.js';
import type { ShareName } from './shares.js';

export interface SumTiles {
  /** A thread takes this many clusters, and this many vectors of columns, or one 4×4 block. */
  readonly clusters: number;
  readonly vectors: number;
  /** The threads along the columns or blocks, along the clusters, and along the rows. */
  readonly across: number;
  readonly down: number;
  readonly lanes: number;
  /** The fours of rows that are in shared memory at a time. */
  readonly fours: number;
  /** Whether the loop over those is written out. */
  readonly isUnrolled: boolean;
}

export interface SumPlan extends ParameterShape {
  readonly share: ShareName;
  readonly second: SecondMoments;
  /** Whether the sums are about the anchors. About the origin they take half the time. */
  readonly anchored: boolean;
  /** Whether the listed sums take the tile instead, where its marks are few. */
  readonly yields: boolean;
  /** Whether they take the components that are whitened. */
  readonly whitens: boolean;
  readonly tiles: SumTiles;
}

type SumShape = Omit<SumPlan, 'tiles'>;

/** What the threads across divide among them. */
function cellsOf({ columns, second }: SumShape): number {
  return second === 'dense' ? blocksIn(vectorsIn(columns)) : vectorsIn(columns);
}

/** The vectors of each row that a workgroup needs. */
export function stagedVectors(
  { columns, second }: SumShape,
  { across, vectors }: Pick<SumTiles, 'across' | 'vectors'>,
): number {
  return second === 'dense' ? vectorsIn(columns) : across * vectors;
}

/** The vectors from one thread's shares to the next one's. An odd number keeps them out of each other's banks. */
export function sharesLine({ clusters }: Pick<SumTiles, 'clusters'>): number {
  return clusters % 2 === 0 ? clusters + 1 : clusters;
}

/** What one thread takes. It keeps about 64 sums and anchors in registers. */
function threadTile(shape: SumShape, count: number): Pick<SumTiles, 'clusters' | 'vectors'> {
  if (shape.second === 'dense') {
    return { clusters: evenPart(count, shape.anchored || shape.columns < 80 ? 2 : 4), vectors: 1 };
  }
  return {
    clusters: evenPart(count, shape.anchored || count <= 64 ? 4 : 8),
    vectors: shape.second === 'none' && cellsOf(shape) >= 8 ? 2 : 1,
  };
}

/** Whether the sums are a large product of two plain matrices, which leaves a thread registers to spare. */
function isLargeProduct(shape: SumShape, count: number): boolean {
  return shape.second === 'none' && count > 64;
}

/** The threads along the cells and along the clusters, each of which takes a `tile`. */
function threadGrid(
  shape: SumShape,
  count: number,
  { clusters, vectors }: Pick<SumTiles, 'clusters' | 'vectors'>,
  threads: number,
): Pick<SumTiles, 'across' | 'down'> {
  const [wide, high] = [Math.ceil(cellsOf(shape) / vectors), Math.ceil(count / clusters)];
  if (isLargeProduct(shape, count) && vectors > 1 && wide >= 6 && threads === 128) {
    // Here whole warps gain more than their padding costs.
    const areaOf = (across: number): number =>
      roundUp(wide, across) * roundUp(high, threads / across);
    const across = areaOf(8) < areaOf(16) ? 8 : 16;
    return { across, down: threads / across };
  }
  // Each workgroup of dense sums fetches whole rows, so with few clusters it takes more of the blocks.
  const most = shape.second === 'dense' ? Math.max(Math.floor(threads / high), 32) : 16;
  const across = evenPart(wide, Math.min(threads, most));
  return { across, down: evenPart(high, Math.min(Math.floor(threads / across), 32)) };
}

export function sumTiles(shape: SumShape, count: number, { hardware }: AdapterTraits): SumTiles {
  const isLarge = hardware && isLargeProduct(shape, count);
  // Where a row's sums are few beside its values, more threads should share in fetching it.
  const isFetching = shape.second === 'dense' || (count <= 64 && shape.columns > 32);
  const threads = !hardware ? 16 : isFetching ? 256 : 128;
  const tile = hardware ? threadTile(shape, count) : { clusters: 1, vectors: 1 };
  const { across, down } = threadGrid(shape, count, tile, threads);
  // Where the clusters and columns are few, the spare threads take other rows.
  const lanes = hardware
    ? Math.min(powerOfTwoWithin(Math.max(threads, 160) / (across * down)), 32)
    : 1;
  const perFour = 4 * stagedVectors(shape, { ...tile, across }) + tile.clusters * down;
  const used = across * down * lanes;
  const vectorsOfThread = isLarge ? 8 : hardware ? 4 : 1;
  const fetched = Math.max((vectorsOfThread * used) / perFour, lanes);
  const stored = perFour + (sharesLine(tile) - tile.clusters) * down;
  const fours = powerOfTwoWithin(Math.min(fetched, SHARED_VECTORS / stored, used, 64));
  const isUnrolled = isLarge && tile.vectors > 1;
  return { ...tile, across, down, lanes: Math.min(lanes, fours), fours, isUnrolled };
}

/** The workgroups along the columns and along the clusters. */
export function sumGroups(plan: SumPlan, count: number): { x: number; y: number } {
  const { across, vectors, down, clusters } = plan.tiles;
  return {
    x: Math.ceil(cellsOf(plan) / (across * vectors)),
    y: Math.ceil(count / (down * clusters)),
  };
}

/** The rows of one vector of the mask. */
export const MASK_ROWS = 128;

export const MARKING_THREADS = 64;

export interface ListTiles {
  readonly threads: number;
  /** The workgroups and the threads along the 4×4 blocks, or along the vectors. Spare threads take other rows. */
  readonly groups: number;
  readonly across: number;
  /** The rows that are whitened together. */
  readonly rows: number;
}

/** Each row of a batch is in shared memory twice, in what a list of four rows for each thread leaves. */
export function listTiles(
  { columns, factors }: Omit<ParameterShape, 'width'>,
  { hardware }: AdapterTraits,
): ListTiles {
  const threads = hardware ? 256 : 16;
  const vectors = vectorsIn(columns);
  const room = (SHARED_VECTORS - threads - 16) / 2;
  const rows = Math.min(powerOfTwoWithin(room / (vectors + 1)), threads / 2);
  const cells = factors === 'triangular' ? blocksIn(vectors) : vectors;
  return { threads, groups: Math.ceil(cells / threads), across: evenPart(cells, threads), rows };
}

/** A key of the sorted sums is a label, and below it a row's place in its block. */
export const PLACES = 2048;

/** Smaller blocks give more threads, where the clusters are too few for that. */
export function blockFor(count: number, { hardware }: AdapterTraits): number {
  return hardware ? Math.min(Math.max(2 ** Math.ceil(Math.log2(32 * count)), 512), PLACES) : 256;
}

export const MATRIX_THREADS = 256;

export const shareMatrixGroups = (rows: number, count: number): number =>
  Math.ceil(((rows / 4) * count) / MATRIX_THREADS);

/** The threads of a workgroup, and those of them along the sums. Many parts of few sums are shared among the rest. */
export function addPlan(
  width: number,
  { hardware }: AdapterTraits,
): { threads: number; across: number } {
  if (!hardware) return { threads: 4, across: 4 };
  return {
    threads: 256,
    across: width === 1 ? 1 : width < 2 ** 13 ? 4 : width < 2 ** 16 ? 32 : 256,
  };
}
