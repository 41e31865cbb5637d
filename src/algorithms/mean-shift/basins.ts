import { concatenate, flatten, range, toRows } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import type { Centers } from '../../core/jobs.js';
import type { Warning } from '../../core/types.js';
import { pickRows } from '../../data/table.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import type { Rows } from '../../sources/rows.js';
import { centersOf, findNearest, nearestLabels, nearestOfRow } from '../shared/distances.js';
import { type Cover, cover } from './cover.js';
import { squaredReach } from './pass.js';

const MOST_KEPT_ROWS = 10_000;
const PROMISED_AGREEMENT = 0.99;

/** The modes, then some training rows, each with its cluster. A new row takes that of the nearest. */
export interface Basins {
  readonly points: Centers;
  readonly labels: Int32Array;
}

/** The kept rows alone, as they are saved. */
export interface SavedBasins {
  readonly basinRows: unknown[];
  readonly basinLabels: unknown[];
}

function basinsOf(modes: Centers, rows: Float64Array, labels: number[]): Basins {
  return {
    points: centersOf(concatenate([modes.centers, rows]), modes.columns),
    labels: Int32Array.from(range(modes.count).concat(labels)),
  };
}

/**
 * Hart's condensed nearest neighbours (1968): keeps only rows that those kept before would mislabel,
 * and so mostly rows near the borders. A row of weight 0 has not climbed, so `labels` gets its basin.
 */
export async function learnBasins(
  data: MemoryRows,
  modes: Centers,
  labels: Int32Array,
): Promise<{ basins: Basins; warnings: Warning[] }> {
  const { table } = data;
  const predicted = (row: number, { rows, nearest }: Cover): number => {
    const point = nearest.labels[row];
    return point < modes.count ? point : labels[rows[point - modes.count]];
  };
  const isMislabelled = (row: number, soFar: Cover): boolean =>
    labels[row] >= 0 && predicted(row, soFar) !== labels[row];
  const kept = await cover(data, modes.centers, isMislabelled, MOST_KEPT_ROWS);
  let agreeing = table.rows;
  for (let row = 0; row < table.rows; row++) {
    if (!isMislabelled(row, kept)) continue;
    if (table.weights[row] === 0) labels[row] = predicted(row, kept);
    else agreeing--;
  }
  const basins = basinsOf(
    modes,
    pickRows(table, kept.rows),
    kept.rows.map((row) => labels[row]),
  );
  if (agreeing >= PROMISED_AGREEMENT * table.rows) return { basins, warnings: [] };
  const message =
    `predict agrees with labels on only ${agreeing} of ${table.rows} rows: the ${kept.rows.length} ` +
    "that the model keeps do not trace the clusters' borders. Raise bandwidth, or use fewer columns.";
  return { basins, warnings: [{ code: 'not-converged', message }] };
}

export async function basinLabels(data: Rows, { points, labels }: Basins): Promise<Int32Array> {
  return (await nearestLabels(data, points)).map((point) => labels[point]);
}

/** Gives −1 to the rows that are farther than the bandwidth from every mode. */
export async function withOrphans(
  data: Rows,
  labels: Int32Array,
  modes: Centers,
  bandwidth: number,
): Promise<Int32Array> {
  const { distances } = await findNearest(data, modes);
  const reach = squaredReach(data, bandwidth);
  return labels.map((label, row) => (distances[row] > reach ? -1 : label));
}

/** Whether one row is farther than the bandwidth from every mode. */
export function isOrphan(row: number[], modes: Centers, bandwidth: number): boolean {
  const host = { backend: { float32: false } };
  return nearestOfRow(row, modes).distance > squaredReach(host, bandwidth);
}

export function saveBasins({ points, labels }: Basins, modes: Centers): SavedBasins {
  return {
    basinRows: toRows(points.centers.subarray(modes.centers.length), modes.columns),
    basinLabels: Array.from(labels.subarray(modes.count)),
  };
}

export function readBasins(saved: SavedBasins, modes: Centers): Basins {
  const { length } = saved.basinRows;
  const rows = flatten(saved.basinRows, [length, modes.columns], 'basinRows');
  const labels = Array.from(flatten(saved.basinLabels, [length], 'basinLabels'));
  const bad = labels.findIndex((label) => label % 1 !== 0 || label < 0 || label >= modes.count);
  if (bad >= 0) throw new InputError(`basinLabels[${bad}] is ${labels[bad]}, which is no cluster.`);
  return basinsOf(modes, rows, labels);
}
