// JSON Lines, or a JSON list of records. No header names the columns, so a first reading finds them.
import { InputError } from '../../core/errors.js';
import type { MissingMarks } from '../missing.js';
import { type JsonRecord, readRecords } from './json-records.js';
import type { Batch, Field, Lines, TypedTable } from './table.js';

const MOST_KEYS = 2 ** 16;

/** The sorts of value, in the order that settles a tie. */
const SORTS = {
  number: { kind: 'number' },
  list: { kind: 'list' },
  quotedNumber: { kind: 'text', note: 'numbers in quotes' },
  quotedList: { kind: 'text', note: 'numbers in quotes' },
  string: { kind: 'text' },
  boolean: { kind: 'text', note: 'true or false' },
  object: { kind: 'text', note: 'nested' },
} as const;

type Sort = keyof typeof SORTS;

function isNumber(value: unknown): boolean {
  return typeof value === 'number' || typeof value === 'bigint';
}

function isQuotedNumber(value: unknown): boolean {
  return typeof value === 'string' && !Number.isNaN(Number(value));
}

/** It is undefined for a value that says nothing of its column. */
function sortOf(value: unknown, marks: MissingMarks): Sort | undefined {
  if (isNumber(value)) return 'number';
  if (value === null || (typeof value === 'string' && marks.has(value))) return undefined;
  if (isQuotedNumber(value)) return 'quotedNumber';
  if (!Array.isArray(value)) return typeof value as Sort;
  const item = value.find((one) => one !== null);
  if (item === undefined) return undefined;
  if (isNumber(item)) return 'list';
  return isQuotedNumber(item) ? 'quotedList' : 'object';
}

function commonest(counts: Partial<Record<Sort, number>>): Sort | undefined {
  const most = Math.max(...Object.values(counts));
  return (Object.keys(SORTS) as Sort[]).find((sort) => counts[sort] === most);
}

/** Beside bare numbers, those in quotes are codes. A file made from CSV may have no others. */
function fieldsOf(names: string[], sorts: (Sort | undefined)[]): Field[] {
  const hasBareNumbers = sorts.includes('number') || sorts.includes('list');
  return sorts.map((sort, d) => {
    const name = names[d];
    if (!hasBareNumbers && sort === 'quotedNumber') return { name, kind: 'number' };
    if (!hasBareNumbers && sort === 'quotedList') return { name, kind: 'list' };
    return sort ? { name, ...SORTS[sort] } : { name, kind: 'empty' };
  });
}

/** Whether an object seems to be a whole table, by columns or with its rows in a list inside it. */
function holdsTable(record: JsonRecord['value']): boolean {
  const isNested = (value: unknown): boolean => typeof value === 'object' && value !== null;
  const values = Object.values(record);
  return (
    values.some((value) => Array.isArray(value) && isNested(value[0])) ||
    (values.length > 1 ? values.every(isNested) : !Array.isArray(values[0]) && isNested(values[0]))
  );
}

export async function openJson(text: Lines, marks: MissingMarks): Promise<TypedTable> {
  const sorts = new Map<string, Partial<Record<Sort, number>>>();
  let [rows, areLists] = [0, true];
  let first: JsonRecord | undefined;
  for await (const records of readRecords(text)) {
    first ??= records[0];
    for (const { value: record, line } of records) {
      areLists &&= Array.isArray(record);
      for (const [key, value] of Object.entries(record)) {
        const [counts, sort] = [sorts.get(key) ?? {}, sortOf(value, marks)];
        if (sort) counts[sort] = (counts[sort] ?? 0) + 1;
        sorts.set(key, counts);
      }
      if (sorts.size > MOST_KEYS) {
        throw new InputError(
          `${text.name} has over ${MOST_KEYS} keys by line ${line}. Its records must share theirs.`,
        );
      }
    }
    rows += records.length;
  }
  const keys = [...sorts.keys()];
  const fields = fieldsOf(areLists ? keys.map(() => '') : keys, [...sorts.values()].map(commonest));
  if (rows === 1 && first && !first.isListed && holdsTable(first.value)) {
    throw new InputError(
      `${text.name} is one JSON object, and not a list of records such as [{"x": 1}, {"x": 2}]. ` +
        "Take the list out of it, or in pandas give to_json orient='records'.",
    );
  }
  return {
    fields,
    rows,
    async *batches(): AsyncGenerator<Batch> {
      for await (const records of readRecords(text)) {
        const cell = (row: number, d: number): unknown =>
          Object.hasOwn(records[row].value, keys[d]) ? records[row].value[keys[d]] : undefined;
        yield { length: records.length, cell, lines: records.map(({ line }) => line) };
      }
    },
  };
}
