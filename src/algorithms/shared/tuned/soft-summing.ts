import { largest, total } from '../../../core/arrays.js';
import type { Centers } from '../../../core/jobs.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import type { Tile } from '../../../gpu/runtime/tile.js';
import { recordSize, type SecondMoments } from '../../../kernels/wgsl/layout.js';
import {
  clearCounter,
  listedSums,
  markShares,
  weightedSums,
} from '../../../kernels/wgsl/on-demand.js';
import type { ShareName } from '../../../kernels/wgsl/sums/shares.js';
import {
  listTiles,
  MARKING_THREADS,
  MASK_ROWS,
  sumGroups,
  sumTiles,
} from '../../../kernels/wgsl/sums/tiles.js';
import { groupsOf, recordScoring, type Scoring, scratchFor } from './scoring.js';
import { recordTotals, type Summing, splitsFor, summingCost } from './summing.js';

/** Workgroups that fill a large GPU several times over. A few more would leave it nearly idle for one more round. */
const GROUPS = 792;

/** A thread adds at most about this many rows in a row, which bounds the rounding error. */
const LONGEST_RUN = 2048;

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
  const plan = { ...shape, tiles: sumTiles(shape, count, traits) };
  const listing = { ...shape, tiles: listTiles(shape, traits) };
  const { x, y } = sumGroups(plan, count);
  const vectors = count * recordSize(columns, second);
  const record = (tiles: readonly Tile[], parameters: Tensor): Tensor => {
    const [{ gpu }] = tiles;
    const scored = scratchFor(tiles, scoring, parameters);
    const heights = tiles.map((tile) => tile.paddedRows);
    const wanted = Math.max(
      traits.hardware ? Math.floor(GROUPS / (x * y)) : 1,
      total(heights) / (LONGEST_RUN * plan.tiles.lanes),
    );
    const splits = splitsFor(wanted, heights[0] / (4 * plan.tiles.fours), vectors);
    const partials = gpu.scratch([splits, 4 * vectors]);
    const mask = yields ? gpu.scratch([count, largest(heights) / 32]) : undefined;
    const marks = yields ? gpu.scratch([1]) : undefined;
    let firstTerm = 0;
    for (const tile of tiles) {
      const { data, weights, rows, paddedRows } = tile;
      const tensors = { ...scored, data, weights, partials, mask, marks };
      const isFirst = Number(firstTerm === 0);
      const settings = { ...scoring.settings, count, splits, fours: paddedRows / 4, isFirst };
      gpu.expect(rows * summingCost({ scoring, second }).work);
      recordScoring(tile, scoring, scored, firstTerm);
      if (yields) {
        const groups = [paddedRows / MASK_ROWS, Math.ceil(count / MARKING_THREADS)];
        gpu.dispatch(clearCounter(undefined), [1], { counter: marks });
        gpu.dispatch(markShares(width), groups, tensors, { ...settings, cutoff });
      }
      gpu.dispatch(weightedSums(plan), [x, y, splits], tensors, settings);
      if (yields || whitens) {
        gpu.dispatch(listedSums(listing), [listing.tiles.groups, count, splits], tensors, settings);
      }
      firstTerm += groupsOf(scoring, tile);
    }
    return recordTotals(gpu, traits, scored.terms, partials);
  };
  return { scoring, second, anchored, whitens, record };
}
