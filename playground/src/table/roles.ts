import {
  type Column,
  type Schema,
  type Selection,
  selectColumns,
} from '../../../src/formats/columns.js';
import { namesIdentifier } from '../../../src/formats/names.js';

/** What a column is to the fit. */
export type Role = 'number' | 'category' | 'unused';

const POSSIBLE: Record<Column['kind'], Role[]> = {
  number: ['number', 'category', 'unused'],
  index: ['number', 'unused'],
  list: ['number', 'unused'],
  text: ['category', 'unused'],
  empty: ['unused'],
};

const REASONS = { number: '', index: 'row numbers', list: 'lists', text: 'text', empty: 'empty' };

export function possibleRoles({ kind }: Column): Role[] {
  return POSSIBLE[kind];
}

function isNamedIdentifier({ name, isIdentifier }: Column): boolean {
  return !!isIdentifier && namesIdentifier(name);
}

/** The command line's default. Where it would ask, the first embedding, or else none. */
function defaultColumns(schema: Schema): number[] {
  try {
    return [...new Set(selectColumns(schema, {}).features.map(({ column }) => column))];
  } catch {
    const list = schema.columns.findIndex(({ kind }) => kind === 'list');
    return list < 0 ? [] : [list];
  }
}

/** The measurements, or the words of a table that has none. */
export function suggestedRoles(schema: Schema): Role[] {
  const { columns } = schema;
  const measured = new Set(defaultColumns(schema).filter((d) => !isNamedIdentifier(columns[d])));
  return columns.map(({ kind, note }, d) => {
    if (measured.has(d)) return 'number';
    return measured.size === 0 && kind === 'text' && !note ? 'category' : 'unused';
  });
}

/** The numbers come first, and then the categories. */
export function selectionOf(schema: Schema, roles: readonly Role[]): Selection {
  const named = (role: Role): string[] =>
    schema.columns.filter((_, d) => roles[d] === role).map(({ name }) => name);
  return selectColumns(schema, { columns: named('number'), categorical: named('category') });
}

/** The unused columns, each with the reader's reason if it had one. */
export function unusedColumns({ columns }: Schema, roles: readonly Role[]): string[] {
  return columns
    .filter((_, d) => roles[d] === 'unused')
    .map((column) => {
      const reason = isNamedIdentifier(column)
        ? 'identifier'
        : (column.note ?? REASONS[column.kind]);
      return reason ? `${column.name} (${reason})` : column.name;
    });
}
