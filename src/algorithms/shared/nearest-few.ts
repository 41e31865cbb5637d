import type { RowPass } from '../../backends/pass.js';
import { rowOf } from '../../core/arrays.js';
import type { Centers } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import { centersWith } from '../../core/message-schemas.js';
import { wholeNumber } from '../../core/schema.js';
import * as plain from '../../cpu/plain/centers.js';
import * as reference from '../../cpu/reference/centers.js';
import * as wasm from '../../cpu/wasm/centers.js';
import type { Rows } from '../../sources/rows.js';
import {
  distanceCost,
  distancesPass,
  findNearest,
  inGroups,
  launchDistances,
} from './distances.js';

/** What `nearest` gives: for each row in turn, its n nearest centres, the nearest first. */
export interface NearestCenters {
  readonly indices: Int32Array;
  readonly distances: Float64Array;
}

interface FewJob extends Centers {
  readonly amount: number;
}

/** Puts a centre into a row's sorted list, if it is near enough. Of equals, the earlier stays ahead. */
function insert(
  indices: Int32Array | Float64Array,
  distances: Float64Array,
  index: number,
  distance: number,
): void {
  let place = distances.length - 1;
  if (distance >= distances[place]) return;
  for (; place > 0 && distance < distances[place - 1]; place--) {
    indices[place] = indices[place - 1];
    distances[place] = distances[place - 1];
  }
  indices[place] = index;
  distances[place] = distance;
}

function fewestOf(matrix: Float64Array, { count, amount }: FewJob): Float64Array {
  const rows = matrix.length / count;
  const found = new Float64Array(2 * rows * amount).fill(Infinity);
  for (let row = 0; row < rows; row++) {
    const [indices, distances] = [rowOf(found, 2 * row, amount), rowOf(found, 2 * row + 1, amount)];
    for (let k = 0; k < count; k++) insert(indices, distances, k, matrix[row * count + k]);
  }
  return found;
}

/** For each row, its `amount` nearest centres and then their distances. Only a tile's matrix is ever held. */
export const nearestFewPass: RowPass<FewJob> = {
  name: 'nearest few',
  jobSchema: ({ columns }) => centersWith(columns, { amount: wholeNumber(1, LIMITS.clusters) }),
  width: ({ amount }) => 2 * amount,
  cost: distanceCost,
  reference: reference.nearestFew,
  plain: (block, job) => fewestOf(plain.distances(block, job), job),
  wasm: (block, job) => fewestOf(wasm.distances(block, job), job),
  portable(tile, job) {
    const { matrix, unit } = launchDistances(tile, job);
    return tile.readFours(matrix, job.count, unit).map((all) => fewestOf(all, job));
  },
  wgsl(job, target) {
    const form = distancesPass.wgsl?.(job, target);
    return (
      form && {
        ...form,
        record: (tiles, parameters) =>
          form.record(tiles, parameters).map((all) => fewestOf(all, job)),
      }
    );
  },
};

/** The distances are the passes' own: squared, unless the metric is Manhattan. */
export async function findNearestFew(
  data: Rows,
  job: Centers,
  wanted: number,
): Promise<NearestCenters> {
  if (wanted === 1) {
    const { labels, distances } = await findNearest(data, job);
    return { indices: labels, distances };
  }
  const indices = new Int32Array(data.summary.rows * wanted);
  const distances = new Float64Array(indices.length).fill(Infinity);
  for (const { group, first } of inGroups(job, LIMITS.clusters)) {
    const amount = Math.min(wanted, group.count);
    await data.each(nearestFewPass, { ...group, amount }, (found, firstRow) => {
      for (let at = 0, row = firstRow; at < found.length; at += 2 * amount, row++) {
        const own = indices.subarray(row * wanted, (row + 1) * wanted);
        const ownDistances = rowOf(distances, row, wanted);
        for (let j = at; j < at + amount; j++) {
          insert(own, ownDistances, first + found[j], found[j + amount]);
        }
      }
    });
  }
  return { indices, distances };
}
