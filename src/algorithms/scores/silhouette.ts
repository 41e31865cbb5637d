import { clamp, total } from '../../core/arrays.js';
import type { DistanceSumsJob } from '../../core/jobs.js';
import { pickCells } from '../../data/table.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { centersOf } from '../shared/distances.js';
import { distanceSumsPass } from './distance-sums-pass.js';
import { type Division, membersOf } from './labels.js';

type Measure = Pick<DistanceSumsJob, 'metric' | 'sphere'>;

/** Few enough that they, and a tile's distances to them, stay in a core's cache. */
function pointsAPass(columns: number): number {
  return clamp(Math.ceil(2 ** 16 / columns), 512);
}

/** For each row, the weighted sum of its distances to the rows numbered `members`. */
async function distancesTo(
  data: MemoryRows,
  members: number[],
  { metric, sphere }: Measure,
): Promise<Float64Array> {
  const { table } = data;
  const sums = new Float64Array(table.rows);
  const step = pointsAPass(table.columns);
  for (let first = 0; first < members.length; first += step) {
    const some = members.slice(first, first + step);
    const points = centersOf(pickCells(table, some), table.columns, metric);
    const weights = Float64Array.from(some, (row) => table.weights[row]);
    await data.each(distanceSumsPass, { ...points, weights, sphere }, (part, firstRow) => {
      for (let i = 0; i < part.length; i++) sums[firstRow + i] += part[i];
    });
  }
  return sums;
}

/**
 * Rousseeuw, "Silhouettes" (1987): the mean of (b − a) / max(a, b), where a is a row's mean distance
 * to the rest of its cluster, and b that to the nearest other cluster. With one cluster it is NaN.
 */
export async function meanSilhouette(
  data: MemoryRows,
  division: Division,
  measure: Measure,
): Promise<number> {
  const { rows, weights, totalWeight } = data.table;
  const { labels } = division;
  const clusters = membersOf(division, weights).filter(({ length }) => length > 0);
  if (clusters.length < 2) return NaN;
  const own = new Float64Array(rows);
  const nearest = new Float64Array(rows).fill(Infinity);
  for (const members of clusters) {
    const sums = await distancesTo(data, members, measure);
    const size = total(members.map((row) => weights[row]));
    for (let row = 0; row < rows; row++) {
      // Weight 3 acts as three copies, of which one is the row itself.
      if (labels[row] === labels[members[0]])
        own[row] = sums[row] / (size - Math.min(weights[row], 1));
      else nearest[row] = Math.min(nearest[row], sums[row] / size);
    }
    if (members.length === 1 && size <= 1) own[members[0]] = NaN;
  }
  // A row that is alone in its cluster, or on top of all the others, scores 0.
  const scores = own.map((a, row) => (nearest[row] - a) / Math.max(a, nearest[row]) || 0);
  return total(scores.map((score, row) => weights[row] * score)) / totalWeight;
}
