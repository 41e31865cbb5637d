import { isList } from '../core/arrays.js';
import { count, describe, InputError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { valueRemedy } from './grid.js';

function wrongShape(row: unknown, columns: number): InputError {
  if (!isList(row)) {
    return new InputError(
      `The row is ${describe(row)}. Pass an array or a typed array of ${count(columns, 'number')}.`,
    );
  }
  if (isList(row[0])) {
    return new InputError(
      'The row is an array of rows. Pass one of them, or pass them all to predict or scoreSamples.',
    );
  }
  return new InputError(
    `The model was fitted on ${count(columns, 'column')}, but the row has ${row.length}. ` +
      'Pass the same columns, in the same order.',
  );
}

/** A checked copy of one row. It is a plain array, since a typed one takes far longer to allocate. */
export function readRow(row: unknown, columns: number): number[] {
  if (!isList(row) || row.length !== columns || isList(row[0])) throw wrongShape(row, columns);
  const values = new Array<number>(columns);
  for (let d = 0; d < columns; d++) {
    const given = row[d];
    const value = typeof given === 'bigint' ? Number(given) : given;
    if (typeof value !== 'number' || !(Math.abs(value) <= LIMITS.magnitude)) {
      throw new InputError(
        `The row has ${describe(value)} at column ${d} (counted from 0). ${valueRemedy(value)}.`,
      );
    }
    values[d] = value;
  }
  return values;
}
