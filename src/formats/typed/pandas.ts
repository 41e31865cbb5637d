// pandas notes in a Parquet or Arrow file what its columns were, which their types may not show.
import type { Field } from './table.js';

interface Notes {
  /** An index of 0, 1, 2… is described here by an object, and is not stored. */
  readonly index_columns?: unknown[];
  readonly columns?: { readonly field_name?: string; readonly numpy_type?: string }[];
}

/** The name of an index that had none. It outlives the notes when another program copies the file. */
const UNNAMED_INDEX = /^__index_level_\d+__$/;
/** Durations and periods are stored as whole numbers. */
const TIMES = /^(timedelta|period)/;

/** Marks the fields that are pandas' index or its times. `notes` is the file's entry "pandas". */
export function withPandasNotes(fields: readonly Field[], notes?: string): Field[] {
  const { index_columns: index = [], columns = [] }: Notes = JSON.parse(notes ?? '{}');
  const types = new Map(columns.map((column) => [column.field_name, column.numpy_type]));
  return fields.map((field) => {
    const { name, kind } = field;
    if (kind !== 'number') return field;
    if (UNNAMED_INDEX.test(name)) return { ...field, kind: 'index' };
    if (index.includes(name)) return { ...field, kind: 'index', note: "pandas' index" };
    return TIMES.test(types.get(name) ?? '') ? { name, kind: 'text', note: 'times' } : field;
  });
}
