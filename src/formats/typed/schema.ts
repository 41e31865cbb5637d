import type { Column } from '../columns.js';
import { nameColumns } from '../names.js';
import { isList, type TypedTable } from './table.js';

/** This many lists decide how long a column's lists are. */
const SAMPLE_LISTS = 1000;

/** The lengths of the first lists in each of these columns. An empty list is a missing cell. */
async function listLengths(table: TypedTable, wanted: number[]): Promise<number[][]> {
  const lengths = wanted.map((): number[] => []);
  if (wanted.length === 0) return lengths;
  for await (const batch of table.batches(wanted)) {
    wanted.forEach((d, at) => {
      for (let row = 0; row < batch.length && lengths[at].length < SAMPLE_LISTS; row++) {
        const cell = batch.cell(row, d);
        if (isList(cell) && cell.length > 0) lengths[at].push(cell.length);
      }
    });
    if (lengths.every(({ length }) => length > 0)) break;
  }
  return lengths;
}

/** If at least half of the lists are equally long, they are an embedding, and the others errors. */
function listColumn(name: string, lengths: number[]): Column {
  if (lengths.length === 0) return { name, kind: 'empty' };
  const length = lengths.toSorted((a, b) => a - b)[lengths.length >> 1];
  const isUsual = 2 * lengths.filter((one) => one === length).length >= lengths.length;
  return isUsual
    ? { name, kind: 'list', length }
    : { name, kind: 'text', note: 'lists of unequal length' };
}

/** A table's columns under tidy names, with the lengths of their lists. */
export async function columnsOf(table: TypedTable): Promise<Column[]> {
  const { fields } = table;
  const names = nameColumns(fields.map(({ name }) => name));
  const lists = [...fields.keys()].filter((d) => fields[d].kind === 'list');
  const lengths = await listLengths(table, lists);
  return fields.map(({ kind, note }, d) =>
    kind === 'list'
      ? listColumn(names[d], lengths[lists.indexOf(d)])
      : { name: names[d], kind, note },
  );
}
