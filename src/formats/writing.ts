// How a table's cells are written out again.
import { isMissing, isNumber } from './text/numbers.js';
import { isList } from './typed/table.js';

/** An apostrophe keeps a spreadsheet from running text as a formula. */
export function asText(cell: string): string {
  const isFormula = /^\s*[-+=@]/.test(cell) && !isNumber(cell) && !isMissing(cell);
  return isFormula ? `'${cell}` : cell;
}

/** Unlike `JSON.stringify`, this keeps every digit of a bigint, and writes a typed array as a list. */
function jsonOf(value: unknown): string {
  if (typeof value === 'bigint') return String(value);
  if (isList(value)) return `[${Array.from(value, jsonOf).join(',')}]`;
  if (typeof value !== 'object' || value === null || value instanceof Date)
    return JSON.stringify(value ?? null);
  return objectOf(Object.keys(value), Object.values(value));
}

export function objectOf(names: string[], values: unknown[]): string {
  const members = names.flatMap((name, d) =>
    values[d] === undefined ? [] : `${JSON.stringify(name)}:${jsonOf(values[d])}`,
  );
  return `{${members.join(',')}}`;
}

export function csvCell(value: unknown): string {
  if (typeof value === 'string') return asText(value);
  if (typeof value === 'number') return Number.isNaN(value) ? '' : String(value);
  if (value instanceof Date) return value.toJSON() ?? '';
  return value === null || value === undefined ? '' : jsonOf(value);
}
