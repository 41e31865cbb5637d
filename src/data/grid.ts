import { isList } from '../core/arrays.js';
import { count, describe, InputError } from '../core/errors.js';
import type { Level } from '../core/levels.js';
import { LIMITS } from '../core/limits.js';
import type { Task } from '../core/task.js';
import type { FlatData, ImageLike, MatrixLike, TensorLike } from './forms.js';

export type Values = Float32Array | Float64Array;

/** A categorical column. */
export interface Category {
  /** Its index, as text, if the columns have no names. */
  readonly name: string;
  /** Its place among the columns that users give. */
  readonly column: number;
  readonly levels: readonly Level[];
}

/** Row-major numbers, never written to. */
export interface Grid {
  readonly rows: number;
  readonly columns: number;
  readonly values: Values;
  /** Whether `values` is the caller's own array. */
  readonly borrowed?: boolean;
  /** If there are any, each row counts as its values times its scale. So cosine copies no rows. */
  readonly rowScales?: Float64Array;
  /** The weights that come with the rows, such as a picture's alphas. A `sampleWeight` replaces them. */
  readonly weights?: Float64Array;
  /** If there are any, the last columns are their levels. */
  readonly categories?: readonly Category[];
  /** Whether NaN marks a missing cell, rather than a fault. */
  readonly allowsGaps?: boolean;
  /** The metric for which the rows were made unit vectors, if they were. */
  readonly sphere?: 'cosine' | 'haversine';
}

export type GridValues = Pick<Grid, 'columns' | 'values' | 'rowScales'>;

export function valueAt(
  { columns, values, rowScales }: GridValues,
  row: number,
  d: number,
): number {
  return values[row * columns + d] * (rowScales ? rowScales[row] : 1);
}

/** The rows from `first` to `end`, not copied. */
export function rowsBetween(grid: GridValues, first: number, end: number): Grid {
  const { columns, values, rowScales } = grid;
  return {
    rows: end - first,
    columns,
    values: values.subarray(first * columns, end * columns),
    rowScales: rowScales?.subarray(first, end),
  };
}

/** Applies the grid's scales to `block`, a copy of its values from number `start` on. */
export function scaleRows(
  block: Float64Array,
  { columns, rowScales }: GridValues,
  start = 0,
): void {
  for (let row = Math.floor(start / columns), at = 0; rowScales && at < block.length; row++) {
    const scale = rowScales[row];
    const end = Math.min((row + 1) * columns - start, block.length);
    while (at < end) block[at++] *= scale;
  }
}

const VALUES_PER_TURN = 2 ** 18;

/** Visits the rows in slices short enough for the event loop. */
export async function inSlices(
  { rows, columns }: Pick<Grid, 'rows' | 'columns'>,
  task: Task,
  visit: (first: number, end: number) => void,
): Promise<void> {
  const step = Math.ceil(VALUES_PER_TURN / columns);
  for (let first = 0; first < rows; first += step) {
    await task.checkpoint();
    visit(first, Math.min(first + step, rows));
  }
}

/** A fault in one row. A stream restates it, counting from the row at which its chunk began. */
export class RowError extends InputError {
  constructor(readonly countedFrom: (firstRow: number) => string) {
    super(countedFrom(0));
  }
}

/**
 * Visits the values from number `from` to `to` as float64, in blocks of whole rows that stay in the
 * cache. The engine widens a whole block several times faster than a loop that reads float32 does.
 */
export function inCachedBlocks(
  grid: GridValues,
  from: number,
  to: number,
  visit: (block: Float64Array, start: number) => void,
): void {
  const { columns } = grid;
  const values = grid.values.subarray(from, to);
  const wide = new Float64Array(
    Math.min(columns * Math.max(Math.floor(2048 / columns), 32), values.length),
  );
  for (let start = 0; start < values.length; start += wide.length) {
    const part = values.subarray(start, start + wide.length);
    const block = wide.subarray(0, part.length);
    block.set(part);
    scaleRows(block, grid, from + start);
    visit(block, start);
  }
}

export function valueRemedy(value: unknown): string {
  return Number.isFinite(value)
    ? `Rescale the data: values may reach ±${LIMITS.magnitude}`
    : 'Every value must be a finite number: drop the row, or fill in or convert the value. ' +
        "A mixture's impute() fills in cells that are NaN, and missing: 'marginalize' fits with them";
}

export function badValue(row: number, column: number, value: unknown): InputError {
  const remedy = valueRemedy(value);
  return new RowError(
    (top) =>
      `The data has ${describe(value)} at row ${top + row}, column ${column} (counted from 0). ${remedy}.`,
  );
}

/** Throws for the first value in these rows that is not finite, or too large. */
export function refuseBadValue({ values, columns }: GridValues, first: number, end: number): void {
  for (let at = first * columns; at < end * columns; at++) {
    if (Math.abs(values[at]) <= LIMITS.magnitude) continue;
    throw badValue(Math.floor(at / columns), at % columns, values[at]);
  }
}

export function checkSize(rows: number, columns: number): void {
  if (rows === 0 || columns === 0) {
    throw new InputError('The data is empty. Give at least one row, with at least one column.');
  }
  if (columns > LIMITS.columns) {
    throw new InputError(
      `The data has ${columns} columns, and the limit is ${LIMITS.columns}. ` +
        'Select columns or reduce them (with PCA, say) first.',
    );
  }
}

/** Gives the number for a cell of column `d` that is none. What else it returns is refused. */
export type Convert = (cell: unknown, d: number) => unknown;

/** Copies row by row, refusing what a typed array would silently turn into a number. */
async function copyRows(
  rows: number,
  columns: number,
  task: Task,
  rowAt: (row: number) => unknown,
  convert?: Convert,
): Promise<Grid> {
  checkSize(rows, columns);
  const values = new Float64Array(rows * columns);
  await inSlices({ rows, columns }, task, (first, end) => {
    for (let i = first; i < end; i++) {
      const row = rowAt(i);
      if (!isList(row) || row.length !== columns) {
        const found = isList(row) ? `has ${count(row.length, 'value')}` : `is ${describe(row)}`;
        throw new RowError(
          (top) =>
            `Row ${top + i} of the data (counted from 0) ${found}, but row ${top} has ${columns}. ` +
            'Give every row the same columns.',
        );
      }
      for (let d = 0; d < columns; d++) {
        const value = convert && typeof row[d] !== 'number' ? convert(row[d], d) : row[d];
        if (typeof value !== 'number' && typeof value !== 'bigint') throw badValue(i, d, value);
        values[i * columns + d] = Number(value);
      }
    }
  });
  return { rows, columns, values };
}

async function fromFlat({ data, columns }: FlatData, task: Task, convert?: Convert): Promise<Grid> {
  if (!Number.isInteger(columns) || columns < 1 || data.length % columns !== 0) {
    throw new InputError(
      `The data has ${count(data.length, 'value')}, and its columns is ${describe(columns)}. ` +
        'Set columns to a whole number that divides the number of values.',
    );
  }
  const rows = data.length / columns;
  checkSize(rows, columns);
  if (data instanceof Float32Array || data instanceof Float64Array) {
    return { rows, columns, values: data, borrowed: true };
  }
  if (ArrayBuffer.isView(data) && typeof data[0] === 'number') {
    const fitsFloat32 = data.byteLength / data.length <= 2;
    const numbers = data as ArrayLike<number>;
    const values = fitsFloat32 ? new Float32Array(numbers) : new Float64Array(numbers);
    return { rows, columns, values };
  }
  const row = new Array<unknown>(columns);
  return copyRows(
    rows,
    columns,
    task,
    (i) => {
      for (let d = 0; d < columns; d++) row[d] = data[i * columns + d];
      return row;
    },
    convert,
  );
}

function fromTensor(tensor: TensorLike & { readonly type?: string }, task: Task): Promise<Grid> {
  const { data, dims, type } = tensor;
  if (dims.length !== 2 || dims[0] * dims[1] !== data.length) {
    throw new InputError(
      `The tensor has ${count(data.length, 'value')} and dims [${dims.join(', ')}], but it needs ` +
        "dims [rows, columns]. For one vector a text, pool its tokens: { pooling: 'mean' }.",
    );
  }
  if (data instanceof Uint16Array && /float/.test(String(type))) {
    throw new InputError(
      `The tensor holds the bits of ${type} numbers. Ask its maker for float32.`,
    );
  }
  checkSize(dims[0], dims[1]);
  return fromFlat({ data: data as ArrayLike<number>, columns: dims[1] }, task);
}

function fromMatrix(matrix: MatrixLike, task: Task): Promise<Grid> {
  const row = new Array<unknown>(matrix.columns);
  return copyRows(matrix.rows, matrix.columns, task, (i) => {
    for (let d = 0; d < matrix.columns; d++) row[d] = matrix.get(i, d);
    return row;
  });
}

export function pixelCount({ data, width, height }: ImageLike): number {
  const rows = width * height;
  if (data.length !== 4 * rows) {
    throw new InputError(
      `A ${width} × ${height} image needs ${4 * rows} RGBA values, but has ${data.length}. ` +
        'For other layouts pass { data, columns }.',
    );
  }
  checkSize(rows, 3);
  return rows;
}

async function fromImage(image: ImageLike, task: Task): Promise<Grid> {
  const { data } = image;
  const rows = pixelCount(image);
  const grid = { rows, columns: 3, values: new Float32Array(3 * rows) };
  let weights: Float64Array | undefined;
  await inSlices(grid, task, (first, end) => {
    for (let i = first; i < end; i++) {
      const alpha = data[4 * i + 3];
      if (alpha < 255) (weights ??= new Float64Array(rows).fill(1))[i] = Math.max(alpha, 0) / 255;
      for (let d = 0; d < 3; d++) {
        const value: unknown = data[4 * i + d];
        if (typeof value !== 'number') throw badValue(i, d, value);
        grid.values[3 * i + d] = value;
      }
    }
  });
  return { ...grid, weights };
}

/** A grid's own weights, unless they are all 0: the pixels of a wholly transparent picture weigh 1. */
export function ownWeights({ weights }: Grid): Float64Array | undefined {
  return weights?.some((weight) => weight > 0) ? weights : undefined;
}

export function isImage(input: unknown): input is ImageLike {
  const { columns, width } = Object(input) as Partial<FlatData & ImageLike>;
  return columns === undefined && width !== undefined;
}

/** Reads any form of host data but records. Its numbers may still be NaN or infinite: `summarize` checks that. */
export async function readGrid(input: unknown, task: Task, convert?: Convert): Promise<Grid> {
  if (isList(input)) {
    const first = input[0];
    if (isList(first)) return copyRows(input.length, first.length, task, (i) => input[i], convert);
    return fromFlat({ data: input as ArrayLike<number>, columns: 1 }, task, convert);
  }
  const fields: Partial<MatrixLike & FlatData & TensorLike & ImageLike> = input ?? {};
  if (typeof fields.get === 'function' && fields.columns !== undefined) {
    return fromMatrix(fields as MatrixLike, task);
  }
  if (isList(fields.data)) {
    if (fields.columns === undefined && isList(fields.dims)) {
      return fromTensor(fields as TensorLike, task);
    }
    return isImage(fields) ? fromImage(fields, task) : fromFlat(fields as FlatData, task, convert);
  }
  throw new InputError(
    `The data is ${describe(input)}. Pass an array of rows or records, a matrix, { data, columns }, ` +
      'a tensor, an ImageData, or the awaited result of upload().',
  );
}
