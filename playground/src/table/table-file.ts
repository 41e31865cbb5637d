// One face for the shared reader's two kinds of table: text, and the formats whose cells have types.
import type { Schema, Selection } from '../../../src/formats/columns.js';
import { blamed } from '../../../src/formats/damage.js';
import type { FlatRows } from '../../../src/formats/rows.js';
import { Reading } from '../../../src/formats/text/reading.js';
import {
  describeTable,
  type TextTable,
  type TextTableOptions,
} from '../../../src/formats/text/table.js';
import { type Format, formatOf, HEAD_BYTES } from '../../../src/formats/typed/formats.js';
import { NumberReader } from '../../../src/formats/typed/numbers.js';
import { schemaOf } from '../../../src/formats/typed/schema.js';
import { type Contents, doubtAbout, type Text, type TextOptions } from '../page/contents.js';
import { counted, listOf } from '../page/format.js';

export interface ReadingOptions extends TextTableOptions, TextOptions {}

/** What a reading came upon besides rows. */
export interface Findings {
  readonly omissions: readonly string[];
  readonly warnings: readonly string[];
}

/** Gets the chosen numbers of some rows, and any of their cells as the file has it. */
export type OnRows = (numbers: FlatRows, cell: (row: number, column: number) => unknown) => void;

export interface TableFile {
  readonly schema: Schema;
  /** The format and the dialect, in words that follow "Read as". */
  readonly form: string;
  /** How a spreadsheet that saved this file expects CSV. */
  readonly csv: { readonly delimiter: string; readonly decimal: string };
  /** Reads all rows afresh. Cells outside the selection are there only if `needsAllCells`. */
  read(selection: Selection, onRows: OnRows, needsAllCells?: boolean): Promise<Findings>;
}

/** Each column gets a menu. */
const MOST_COLUMNS = 10_000;

const DELIMITERS: Record<string, string> = {
  ',': 'commas',
  ';': 'semicolons',
  '|': 'bars',
  '\t': 'tabs',
  ' ': 'spaces',
};

/** The reader finds no default columns in a table of words, or among several embeddings. */
const NO_DEFAULT = /no rows of numbers|no numeric column|has lists of numbers in/;

async function describe(text: Text, options: ReadingOptions): Promise<TextTable> {
  try {
    return await describeTable(text, options);
  } catch (error) {
    if (!NO_DEFAULT.test(String(error))) throw error;
    const anyChoice = /lists of numbers/.test(String(error))
      ? { columns: ['1'] }
      : { categorical: ['1'] };
    const table = await describeTable(text, { ...options, ...anyChoice });
    // Prose would pass for one column of words, and a parallel text for some with empty ones between.
    const { columns } = table;
    if (columns.length < 2 || columns.some(({ kind }) => kind === 'empty')) throw error;
    return table;
  }
}

async function openText(contents: Contents, options: ReadingOptions): Promise<TableFile> {
  const text = await contents.text(options);
  const table = await describe(text, options);
  const { dialect, header, columns } = table;
  const hasCommas = columns.some(({ decimal }) => decimal === ',');
  const choices = [
    ...(columns.length > 1 ? [`${DELIMITERS[dialect.delimiter]} between cells`] : []),
    ...(hasCommas ? ['decimal commas'] : []),
    header ? `the header in line ${header.line}` : 'no header',
  ];
  return {
    schema: { file: text.name, columns, isNamed: !!header, prefers: 'numbers' },
    form: `${text.encoding}, with ${listOf(choices)}`,
    csv: {
      delimiter: hasCommas || dialect.delimiter === ';' ? ';' : ',',
      decimal: hasCommas ? ',' : '.',
    },
    async read(selection, onRows) {
      const reading = new Reading({ ...table, selection }, 'missing');
      for await (const batch of reading.batches()) {
        onRows(batch, (row, column) => batch.rows[row].cells[column]);
      }
      const doubt = doubtAbout(text);
      return {
        omissions: [...table.omissions, ...reading.omissions],
        warnings: [...reading.warnings, ...(doubt ? [`${doubt} choose its --encoding.`] : [])],
      };
    },
  };
}

async function openTyped(
  contents: Contents,
  format: Format,
  options: ReadingOptions,
): Promise<TableFile> {
  const { name } = contents;
  const blame = (error: unknown): never => {
    throw blamed(error, name, format.name);
  };
  const access = { bytes: async () => contents, lines: () => contents.text(options) };
  const table = await format.open(access, options).catch(blame);
  if (table.rows === 0) throw new Error(`${name} has no rows.`);
  const declared = await schemaOf(name, table).catch(blame);
  const columns = declared.columns.map((column, d) =>
    d === table.weights
      ? { ...column, kind: 'index' as const, note: 'weights, which this page ignores' }
      : column,
  );
  const schema = { ...declared, columns };
  const read: TableFile['read'] = async (selection, onRows, needsAllCells) => {
    const missing = { ...options, missing: 'marginalize' } as const;
    const reader = new NumberReader(schema, selection, Float64Array, missing);
    const selected = new Set(selection.features.map(({ column }) => column));
    let first = 0;
    for await (const batch of table.batches([...(needsAllCells ? columns.keys() : selected)])) {
      onRows(reader.read({ ...batch, first }), batch.cell);
      first += batch.length;
    }
    return { omissions: [], warnings: [] };
  };
  return {
    schema,
    form: format.name,
    csv: { delimiter: ',', decimal: '.' },
    read: (...request) => read(...request).catch(blame),
  };
}

export async function openTable(contents: Contents, options: ReadingOptions): Promise<TableFile> {
  const format = formatOf(contents.name, await contents.part(0, HEAD_BYTES));
  const table = await (format ? openTyped(contents, format, options) : openText(contents, options));
  if (table.schema.columns.length <= MOST_COLUMNS) return table;
  throw new Error(
    `${contents.name} has more than ${counted(MOST_COLUMNS, 'column')}, which this page cannot list.`,
  );
}
