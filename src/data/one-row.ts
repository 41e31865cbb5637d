import { isList } from '../core/arrays.js';
import { count, describe, InputError } from '../core/errors.js';
import { codeOf, isLevel } from '../core/levels.js';
import { LIMITS } from '../core/limits.js';
import type { Warning } from '../core/types.js';
import { checkAbsentKeys } from './absent-keys.js';
import { encoderOf, unseenWarning } from './categories.js';
import { valueRemedy } from './grid.js';
import { codedWidth, type Layout } from './layout.js';
import { namelessModel } from './reader.js';
import { cellOf, cellProblem, type Fields, isGap, isRecord } from './records.js';
import { scaleInPlace } from './scaling.js';

function wrongShape(row: unknown, columns: number): InputError {
  if (!isList(row)) {
    return new InputError(
      `The row is ${describe(row)}. Pass an array or a typed array of ${count(columns, 'number')}, or a record.`,
    );
  }
  if (isList(row[0]) || isRecord(row[0])) {
    return new InputError(
      'The row is an array of rows. Pass one of them, or pass them all to predict or scoreSamples.',
    );
  }
  return new InputError(
    `The model was fitted on ${count(columns, 'column')}, but the row has ${row.length}. ` +
      'Pass the same columns, in the same order.',
  );
}

/** A checked, scaled copy of one row. It is a plain array, since a typed one takes far longer to allocate. */
export function readRow(
  row: unknown,
  columns: number,
  layout: Layout,
  allowsGaps: boolean,
  warn: (warning: Warning) => void,
): number[] {
  const { names, scaling, categories } = layout;
  const keys = isRecord(row) ? names : undefined;
  if (isRecord(row)) {
    if (!keys) throw namelessModel();
  } else if (!isList(row) || row.length !== columns || isList(row[0]) || isRecord(row[0])) {
    throw wrongShape(row, columns);
  }
  const cellAt = (d: number): unknown =>
    keys ? cellOf(row as Fields, keys[d]) : (row as ArrayLike<unknown>)[d];
  let values = new Array<number>(columns);
  for (let d = 0; d < columns; d++) {
    const given = cellAt(d);
    const value = typeof given === 'bigint' ? Number(given) : given;
    if (typeof value === 'number' && Math.abs(value) <= LIMITS.magnitude) values[d] = value;
    else if (isLevel(value) && categories?.some(({ column }) => column === d))
      values[d] = codeOf(value);
    else if (allowsGaps && isGap(value)) values[d] = NaN;
    else {
      throw new InputError(
        keys
          ? `The row ${cellProblem(value, keys[d])}.`
          : `The row has ${describe(value)} at column ${d} (counted from 0). ${valueRemedy(value)}.`,
      );
    }
  }
  if (keys && allowsGaps && values.some(Number.isNaN)) checkAbsentKeys([row as Fields], keys, warn);
  if (categories) {
    const cells = values;
    values = new Array<number>(codedWidth(layout, columns)).fill(0);
    encoderOf(columns, categories, (category, code) => {
      const cell = cellAt(category.column);
      if (!Number.isNaN(code)) warn(unseenWarning(category, isLevel(cell) ? cell : code));
    })(cells, 0, values, 0);
  }
  scaleInPlace(values, values.length, scaling);
  return values;
}
