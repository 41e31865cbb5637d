import { closest } from 'fastest-levenshtein';
import { isList } from '../core/arrays.js';
import { describe, InputError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { Task } from '../core/task.js';
import { type Convert, checkSize, type Grid, inSlices, RowError, valueRemedy } from './grid.js';

export type Fields = Readonly<Record<string, unknown>>;

export function isRecord(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !isList(value);
}

export function isRecordList(input: unknown): input is readonly unknown[] {
  return Array.isArray(input) && isRecord(input[0]);
}

/** Every object inherits `constructor` and `__proto__`, but a record without such a key has no such cell. */
export function cellOf(record: Fields, key: string): unknown {
  const isInherited = key in Object.prototype && !Object.prototype.hasOwnProperty.call(record, key);
  return isInherited ? undefined : record[key];
}

export function isGap(cell: unknown): boolean {
  return cell === undefined || cell === null || Number.isNaN(cell);
}

function recordAt(records: readonly unknown[], row: number): Fields {
  const record = records[row];
  if (isRecord(record)) return record;
  throw new RowError(
    (top) =>
      `Row ${top + row} of the data (counted from 0) is ${describe(record)}, but row ${top} is a ` +
      'record. Give every row as a record.',
  );
}

/** The keys that hold a number in any record, and those of `also`, in the order in which they first appear. */
export async function numericKeys(
  records: readonly unknown[],
  task: Task,
  also: readonly string[] = [],
): Promise<string[]> {
  const isNumeric = new Map<string, boolean>();
  // Most records have the keys of the one before, in the same order, and so need no look-up.
  const lastKeys: string[] = [];
  const hadNumber: boolean[] = [];
  const columns = Object.keys(recordAt(records, 0)).length + 1;
  await inSlices({ rows: records.length, columns }, task, (first, end) => {
    for (let row = first; row < end; row++) {
      const record = recordAt(records, row);
      let at = -1;
      for (const key in record) {
        const isSame = lastKeys[++at] === key;
        if (isSame && hadNumber[at]) continue;
        const isNumber = typeof record[key] === 'number' || typeof record[key] === 'bigint';
        if (isSame && !isNumber) continue;
        lastKeys[at] = key;
        hadNumber[at] = isNumber || isNumeric.get(key) === true;
        isNumeric.set(key, hadNumber[at]);
      }
    }
  });
  for (const key of also) isNumeric.set(key, true);
  return Array.from(isNumeric.keys()).filter((key) => isNumeric.get(key));
}

export function unknownKey(owners: string, key: string, keys: readonly string[]): InputError {
  const guess = keys.length > 0 ? ` Did you mean ${JSON.stringify(closest(key, keys))}?` : '';
  return new InputError(
    `No ${owners} has the key ${JSON.stringify(key)}.${guess} Add that key, or fit with other columns.`,
  );
}

function cellRemedy(value: unknown): string {
  if (typeof value === 'number') return valueRemedy(value);
  if (value === '') return "Give an empty cell as null, and fit with missing: 'marginalize'";
  return typeof value === 'object'
    ? 'Convert it to a number, or to text if it is a category, or leave that key out of columns'
    : "Convert it to a number, leave that key out of columns, or make it a mixture's categorical";
}

/** What is wrong with a record's cell, and the remedy. It follows "Row 3" or "The row". */
export function cellProblem(value: unknown, key: string): string {
  const name = JSON.stringify(key);
  if (isGap(value))
    return `has no value for ${name}. Fill it in, leave out the row or that column, or fit with missing: 'marginalize'`;
  return `has ${describe(value)} for ${name}. ${cellRemedy(value)}`;
}

/** The number in a cell that is not simply a finite one. */
function unusualCell(records: readonly unknown[], row: number, key: string): number {
  const cell = cellOf(records[row] as Fields, key);
  const value = typeof cell === 'bigint' ? Number(cell) : cell;
  if (typeof value === 'number' && Math.abs(value) <= LIMITS.magnitude) return value;
  if (records.every((record) => !isRecord(record) || cellOf(record, key) === undefined)) {
    throw unknownKey('record', key, Object.keys(records[0] as Fields));
  }
  throw new RowError(
    (top) => `Row ${top + row} of the data (counted from 0) ${cellProblem(value, key)}.`,
  );
}

/** With `allowsGaps`, a cell that is null, absent or NaN becomes NaN. */
export async function fromRecords(
  records: readonly unknown[],
  keys: readonly string[],
  task: Task,
  allowsGaps = false,
  convert?: Convert,
): Promise<Grid> {
  const [rows, columns] = [records.length, keys.length];
  checkSize(rows, columns);
  const values = new Float64Array(rows * columns);
  const most = LIMITS.magnitude;
  await inSlices({ rows, columns }, task, (first, end) => {
    for (let row = first, at = first * columns; row < end; row++) {
      const record = recordAt(records, row);
      for (let d = 0; d < columns; d++, at++) {
        const cell = record[keys[d]];
        const value = convert && typeof cell !== 'number' ? convert(cell, d) : cell;
        if (typeof value === 'number' && Math.abs(value) <= most) values[at] = value;
        else if (allowsGaps && isGap(cellOf(record, keys[d]))) values[at] = NaN;
        else values[at] = unusualCell(records, row, keys[d]);
      }
    }
  });
  return { rows, columns, values };
}
