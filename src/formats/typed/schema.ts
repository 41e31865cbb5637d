import { type Column, listColumn, type Schema } from '../columns.js';
import { nameColumns, namesIdentifier } from '../names.js';
import { listOf, type TypedTable } from './table.js';

/** This many lists decide how long a column's lists are. */
const SAMPLE_LISTS = 1000;

/** The lengths of the first filled cells in each of these columns. One that is no list has 0. */
async function listLengths(table: TypedTable, wanted: number[]): Promise<Map<number, number[]>> {
  const lengths = new Map(wanted.map((d) => [d, [] as number[]]));
  for await (const batch of wanted.length > 0 ? table.batches(wanted) : []) {
    for (const [d, found] of lengths) {
      for (let row = 0; row < batch.length && found.length < SAMPLE_LISTS; row++) {
        const cell = batch.cell(row, d);
        const list = listOf(cell);
        if (list ? list.length > 0 : cell && table.fields[d].kind === 'text') {
          found.push(list?.length ?? 0);
        }
      }
    }
    if ([...lengths.values()].every(({ length }) => length > 0)) break;
  }
  return lengths;
}

/** A table's columns under tidy names, with the lengths of their lists. */
export async function schemaOf(file: string, table: TypedTable): Promise<Schema> {
  const names = nameColumns(table.fields.map(({ name }) => name));
  const declared = table.fields.map(({ kind, note }, d): Column => {
    const name = names[d];
    return { name, kind, note, isIdentifier: kind === 'number' && namesIdentifier(name) };
  });
  // A table that came from CSV has its lists as text. Text is slow to read, so it is the last resort.
  const hasData = declared.some(
    ({ kind, isIdentifier }) => kind === 'list' || (kind === 'number' && !isIdentifier),
  );
  const mayBeLists = ({ kind, note }: Column): boolean =>
    hasData ? kind === 'list' : kind === 'text' && !note;
  const wanted = [...declared.keys()].filter((d) => mayBeLists(declared[d]));
  const lengths = await listLengths(table, wanted);
  const columns = declared.map((column, d) => {
    const sampled = lengths.get(d);
    if (!sampled) return column;
    const areLists = column.kind === 'list' || 2 * sampled.filter(Boolean).length > sampled.length;
    return areLists ? listColumn(column.name, sampled) : column;
  });
  return { file, columns, isNamed: table.fields.some(({ name }) => name), prefers: 'lists' };
}
