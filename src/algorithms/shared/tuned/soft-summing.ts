import { largest } from '../../../core/arrays.js';
import type { Centers } from '../../../core/jobs.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import type { Tile } from '../../../gpu/runtime/tile.js';
import { recordSize, type SecondMoments } from '../../../kernels/wgsl/layout.js';
import { clearCounter, listedSums, markShares } from '../../../kernels/wgsl/on-demand.js';
import { LARGEST_SHARE } from '../../../kernels/wgsl/split/tiles.js';
import type { ShareName } from '../../../kernels/wgsl/sums/shares.js';
import { listTiles, MARKING_THREADS, MASK_ROWS } from '../../../kernels/wgsl/sums/tiles.js';
import { groupsOf, recordScoring, type Scoring, scratchFor } from './scoring.js';
import { sumProduct } from './sum-product.js';
import { recordTotals, type Summing, splitsFor, summingCost } from './summing.js';

/** Most of these find nothing to do, and starting more would take longer than the rest. */
const MOST_LISTING_GROUPS = 8192;

/** In fewer columns, many responsibilities matter, or summing them all takes no longer than marking them. */
const LEAST_SPARSE_COLUMNS = { none: Infinity, diagonal: 80, dense: 24 } as const;

/** Whether looking for the few responsibilities that matter can pay. */
export function mayBeSparse(
  { count, columns }: Pick<Centers, 'count' | 'columns'>,
  second: SecondMoments,
): boolean {
  return columns >= LEAST_SPARSE_COLUMNS[second] && count >= 16;
}

export interface SoftOptions {
  /** Whether the sums are about the anchors, rather than the origin. Default true. */
  readonly anchored?: boolean;
  /** Where responsibilities may be sparse, the logarithm of those that are left out. */
  readonly cutoff?: number;
  readonly whitens?: boolean;
  /** No share is above this. Default 1. */
  readonly largestShare?: number;
}

/** Sums every row into every cluster, by its share. */
export function softSumming(
  scoring: Scoring,
  share: ShareName,
  second: SecondMoments,
  { anchored = true, cutoff, whitens = false, largestShare = 1 }: SoftOptions = {},
): Summing {
  const { count, traits } = scoring;
  const { columns, width, factors } = scoring.plan;
  // Tensor cores sum a diagonal mixture's rows in half the time, so that marking pays later.
  const costly = scoring.splitTiles && second === 'diagonal' ? columns / 2 : columns;
  const yields = cutoff !== undefined && mayBeSparse({ count, columns: costly }, second);
  const shape = { columns, width, factors, share, second, anchored, yields, whitens };
  const product = sumProduct(shape, scoring);
  const { shader, x, y, step, gatherCost } = product;
  const shareScale = LARGEST_SHARE / 2 ** Math.ceil(Math.log2(largestShare));
  const constants = { ...scoring.settings, count, gatherCost, shareScale };
  const listing = { ...shape, tiles: listTiles(shape, traits) };
  const vectors = count * recordSize(columns, second);
  const record = (tiles: readonly Tile[], parameters: Tensor): Tensor => {
    const [{ gpu }] = tiles;
    const scored = scratchFor(tiles, scoring, parameters);
    const heights = tiles.map((tile) => tile.paddedRows);
    const filling = traits.hardware ? Math.floor(product.groups / (x * y)) : 1;
    const wanted = Math.max(filling, product.leastSplits(heights));
    const splits = splitsFor(wanted, heights[0] / step, vectors);
    const partials = gpu.scratch([splits, 4 * vectors]);
    const mask = yields ? gpu.scratch([count, largest(heights) / 32]) : undefined;
    const marks = yields ? gpu.scratch([1]) : undefined;
    let firstTerm = 0;
    for (const tile of tiles) {
      const { data, weights, rows, paddedRows } = tile;
      const tensors = { ...scored, data, weights, partials, mask, marks };
      const isFirst = Number(firstTerm === 0);
      const settings = { ...constants, splits, fours: paddedRows / 4, isFirst };
      gpu.expect(rows * summingCost({ scoring, second }).work);
      recordScoring(tile, scoring, scored, firstTerm);
      if (yields) {
        const groups = [paddedRows / MASK_ROWS, Math.ceil(count / MARKING_THREADS)];
        gpu.dispatch(clearCounter(undefined), [1], { counter: marks });
        gpu.dispatch(markShares(width), groups, tensors, { ...settings, cutoff });
      }
      const runs = product.runs(paddedRows, splits);
      for (let run = 0; run < runs; run++) {
        const own = { ...settings, run, runs, isFirst: run === 0 ? isFirst : 0 };
        gpu.dispatch(shader, [x, y, splits], tensors, own);
      }
      if (yields || whitens) {
        const { groups } = listing.tiles;
        const lists = Math.min(count, Math.ceil(MOST_LISTING_GROUPS / (groups * splits)));
        gpu.dispatch(listedSums(listing), [groups, lists, splits], tensors, { ...settings, lists });
      }
      firstTerm += groupsOf(scoring, tile);
    }
    return recordTotals(gpu, traits, scored.terms, partials);
  };
  return { scoring, second, anchored, whitens, record };
}
