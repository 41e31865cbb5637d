import * as v from 'valibot';
import { indexOfLargest } from '../../core/arrays.js';
import type { Centers } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import { centersWith, floats } from '../../core/message-schemas.js';
import { nonNegative, wholeNumber } from '../../core/schema.js';
import { type GridValues, valueAt } from '../../data/grid.js';
import { pickRows, type Table } from '../../data/table.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import type { Query, Rows } from '../../sources/rows.js';
import { findNearest } from '../shared/distances.js';

/** A row and its copies, which count as one heavier row. */
export interface FarRow {
  readonly values: Float64Array;
  readonly weight: number;
  /** Its nearest centre, and how far that is. */
  readonly label: number;
  readonly distance: number;
}

export interface FarthestJob extends Centers {
  readonly amount: number;
}

/** Compares one row of the grid with `other`, column by column. */
function compare(grid: GridValues, row: number, other: Float64Array): number {
  let order = 0;
  for (let d = 0; order === 0 && d < other.length; d++) order = valueAt(grid, row, d) - other[d];
  return order;
}

function compareFound({ values }: FarRow, other: FarRow): number {
  return compare({ values, columns: values.length }, 0, other.values);
}

/** The rows, with each gap filled from the row's own centre. */
function onCenters(table: Table, { columns, centers }: Centers, labels: Int32Array): Table {
  if (!table.observed) return table;
  const values = Float64Array.from(table.values, (value, at) =>
    Number.isNaN(value)
      ? centers[labels[Math.floor(at / columns)] * columns + (at % columns)]
      : value,
  );
  return { ...table, values };
}

/** Ties go by coordinates, not by place, so that every part ranks a row and its copies alike. */
async function farthestInPart(part: MemoryRows, job: FarthestJob): Promise<FarRow[]> {
  const { labels, distances } = await findNearest(part, job);
  const [table, task] = [onCenters(part.table, job, labels), part.task];
  const { rows, weights } = table;
  const eligible = distances.map((distance, row) => (weights[row] > 0 ? distance : 0));
  const found: FarRow[] = [];
  while (found.length < job.amount) {
    await task.checkpoint();
    const first = indexOfLargest(eligible);
    const distance = eligible[first];
    if (distance === 0) break;
    let [values, label] = [pickRows(table, [first]), labels[first]];
    for (let row = first + 1; row < rows; row++) {
      if (eligible[row] !== distance || compare(table, row, values) >= 0) continue;
      [values, label] = [pickRows(table, [row]), labels[row]];
    }
    let weight = 0;
    for (let row = 0; row < rows; row++) {
      if (compare(table, row, values) !== 0) continue;
      weight += weights[row];
      eligible[row] = 0;
    }
    found.push({ values, weight, label, distance });
  }
  return found;
}

export const farthestQuery: Query<FarthestJob, FarRow[]> = {
  name: 'farthest',
  jobSchema: ({ columns }) =>
    centersWith(columns, { amount: wholeNumber(1, LIMITS.kMeansClusters) }, LIMITS.kMeansClusters),
  answerSchema({ count, columns, amount }) {
    const row = v.strictObject({
      values: floats(columns),
      weight: nonNegative(),
      label: wholeNumber(0, count - 1),
      distance: nonNegative(),
    });
    return v.pipe(v.array(row), v.maxLength(amount));
  },
  answer: farthestInPart,
};

/** Up to `amount` different rows, the farthest from its centre first. None lies on a centre. */
export async function farthestRows(data: Rows, job: Centers, amount: number): Promise<FarRow[]> {
  const best: FarRow[] = [];
  const merge = (found: FarRow[]): void => {
    for (const row of found) {
      const copy = best.findIndex((other) => compareFound(other, row) === 0);
      if (copy < 0) best.push(row);
      else best[copy] = { ...best[copy], weight: best[copy].weight + row.weight };
    }
    best.sort((a, b) => b.distance - a.distance || compareFound(a, b)).splice(amount);
  };
  await data.ask(farthestQuery, () => ({ ...job, amount }), merge);
  return best;
}
