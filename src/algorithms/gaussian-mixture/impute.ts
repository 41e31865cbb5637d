import { indexOfLargest } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import type { Task } from '../../core/task.js';
import { type Grid, inSlices } from '../../data/grid.js';
import type { Layout } from '../../data/layout.js';
import { Reader, type Reading } from '../../data/reader.js';
import { isRecordList } from '../../data/records.js';
import { type ResultMatrix, resultMatrix } from '../../data/result-matrix.js';
import { scaleInPlace, unscaled } from '../../data/scaling.js';
import { inView } from '../../data/view.js';
import type { Data } from '../../sources/data.js';
import { checkInMemory } from '../../sources/place.js';
import { UploadedRows } from '../../sources/upload.js';
import { wrongColumns } from '../shared/model.js';
import { forEachPattern } from './missing-patterns.js';
import { Regression } from './regression.js';
import type { MixtureState } from './state.js';

/** Σ α_m·μ_md, summed about the likeliest component's mean, so that a constant stays exact. */
function expectedValue({ weights, means }: Regression, likeliest: number, d: number): number {
  const columns = means.length / weights.length;
  const anchor = means[likeliest * columns + d];
  let shift = 0;
  for (let m = 0; m < weights.length; m++) {
    if (weights[m] > 0) shift += weights[m] * (means[m * columns + d] - anchor);
  }
  return anchor + shift;
}

function overflow(row: number, column: number): InputError {
  return new InputError(
    `Row ${row} of the data (counted from 0) lies so far from the mixture that column ${column} ` +
      'overflows. Check its values, and their units.',
  );
}

/** Fills `rows`, which all lack the same columns, from one factorisation. */
function fillPattern(
  values: Float64Array,
  rows: Int32Array,
  regression: Regression,
  { columns, rowWork }: MixtureState,
  task: Task,
): Promise<void> {
  const given: number[] = [];
  const missing: number[] = [];
  for (let d = 0; d < columns; d++) {
    (Number.isNaN(values[rows[0] * columns + d]) ? missing : given).push(d);
  }
  regression.factorize(given, missing);
  return inSlices({ rows: rows.length, columns: rowWork }, task, (first, end) => {
    for (let i = first; i < end; i++) {
      const start = rows[i] * columns;
      regression.condition(values, start);
      const likeliest = indexOfLargest(regression.weights);
      for (const d of missing) {
        values[start + d] = expectedValue(regression, likeliest, d);
        if (!Number.isFinite(values[start + d])) throw overflow(rows[i], d);
      }
    }
  });
}

function gridOf(data: Data, reading: Reading, task: Task): Promise<Grid> {
  checkInMemory(data, 'impute');
  const reader = new Reader({ ...reading, allowsGaps: reading.allowsGaps || isRecordList(data) });
  if (!(data instanceof UploadedRows)) return reader.read(data, task);
  return inView(data.content.table, { picked: reader.pick(data) }, task);
}

/** A copy of `data` with each NaN replaced by its mean, given the rest of its row. */
export async function impute(
  state: MixtureState,
  reading: Reading & { readonly layout: Layout },
  data: Data,
  task: Task,
): Promise<ResultMatrix> {
  const grid = await gridOf(data, reading, task);
  const { scaling } = reading.layout;
  const { rows, columns } = grid;
  if (columns !== state.columns) throw wrongColumns(data, grid, state.columns);
  const values = new Float64Array(rows * columns);
  await inSlices(grid, task, (first, end) => {
    const slice = values.subarray(first * columns, end * columns);
    slice.set(grid.values.subarray(first * columns, end * columns));
    scaleInPlace(slice, columns, scaling);
  });
  const regression = new Regression(state.mixture);
  await forEachPattern({ rows, columns, values }, task, (alike) =>
    fillPattern(values, alike, regression, state, task),
  );
  if (scaling) {
    // The cells that were given come back to the bit.
    await inSlices(grid, task, (first, end) => {
      const filled = unscaled(values.subarray(first * columns, end * columns), scaling);
      for (let at = first * columns; at < end * columns; at++) {
        values[at] = Number.isNaN(grid.values[at]) ? filled[at - first * columns] : grid.values[at];
      }
    });
  }
  return resultMatrix(values, columns);
}
