import { type Selection, selectColumns } from '../../../src/formats/columns.js';
import { blamed } from '../../../src/formats/damage.js';
import type { FlatRows } from '../../../src/formats/rows.js';
import { LONGEST_LINE } from '../../../src/formats/text/cells.js';
import { ENCODING_BYTES, encodingOf } from '../../../src/formats/text/encoding.js';
import { type TextSource, wholeLines } from '../../../src/formats/text/lines.js';
import { Reading } from '../../../src/formats/text/reading.js';
import { describeTable } from '../../../src/formats/text/table.js';
import { type FileAccess, type Format, formatOf } from '../../../src/formats/typed/formats.js';
import { NumberReader } from '../../../src/formats/typed/numbers.js';
import { schemaOf } from '../../../src/formats/typed/schema.js';
import type { Bytes } from '../../../src/formats/typed/table.js';

export interface Column {
  readonly name: string;
  /** NaN where a cell holds no number. */
  readonly values: number[];
}

export interface Table {
  readonly columns: Column[];
  /** How the file was read, in a few sentences. */
  readonly description: string;
}

/** The first rows decide all, so the reader takes the text a piece at a time. */
const PIECE = 2 ** 16;

const DELIMITERS: Record<string, string> = {
  ',': 'commas',
  ';': 'semicolons',
  '|': 'bars',
  '\t': 'tabs',
  ' ': 'spaces',
};

function describe(how: string, omissions: readonly string[], warnings: readonly string[]): string {
  return [
    `Read as ${how}.`,
    ...(omissions.length > 0 ? [`Left out: ${omissions.join(', ')}.`] : []),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ].join(' ');
}

function textOf(name: string, bytes: Uint8Array): TextSource & { encoding: string } {
  const encoding = encodingOf(bytes.subarray(0, ENCODING_BYTES));
  const text = new TextDecoder(encoding).decode(bytes);
  const pieces = Array.from({ length: Math.ceil(text.length / PIECE) }, (_, at) =>
    text.slice(at * PIECE, (at + 1) * PIECE),
  );
  return { name, encoding, blocks: () => wholeLines(name, pieces, { longestLine: LONGEST_LINE }) };
}

function bytesOf(name: string, bytes: Uint8Array): Bytes {
  return {
    name,
    size: bytes.length,
    readInto: async (target, at) => target.set(bytes.subarray(at, at + target.length)),
  };
}

function emptyColumns(file: string, { features }: Selection): Column[] {
  if (features.length < 2) throw new Error(`${file} needs at least two columns of numbers.`);
  return features.map(({ name }) => ({ name, values: [] }));
}

function append(columns: Column[], { data }: FlatRows): void {
  data.forEach((value, at) => {
    columns[at % columns.length].values.push(value);
  });
}

async function readText(name: string, bytes: Uint8Array): Promise<Table> {
  const text = textOf(name, bytes);
  const table = await describeTable(text, {});
  const { dialect, header, selection } = table;
  const columns = emptyColumns(name, selection);
  // Only two columns are shown at a time, so an odd cell in another must not refuse the file.
  const reading = new Reading(table, 'any');
  for await (const batch of reading.batches()) append(columns, batch);

  const choices = [
    `${DELIMITERS[dialect.delimiter]} between cells`,
    ...(table.columns.some(({ decimal }) => decimal === ',') ? ['decimal commas'] : []),
    header ? `the header in line ${header.line}` : 'no header',
  ];
  const description = describe(
    `${text.encoding}, with ${new Intl.ListFormat('en-GB').format(choices)}`,
    [...table.omissions, ...selection.omissions, ...reading.omissions],
    [...selection.warnings, ...reading.warnings],
  );
  return { columns, description };
}

async function readTyped(name: string, bytes: Uint8Array, format: Format): Promise<Table> {
  const blame = (error: unknown): never => {
    throw blamed(error, name, format.name);
  };
  const access: FileAccess = {
    bytes: async () => bytesOf(name, bytes),
    lines: async () => textOf(name, bytes),
  };
  const table = await format.open(access, {}).catch(blame);
  const schema = await schemaOf(name, table).catch(blame);
  const selection = selectColumns(schema, {});
  const columns = emptyColumns(name, selection);
  const reader = new NumberReader(schema, selection, Float64Array, { missing: 'drop' });
  const wanted = new Set(selection.features.map(({ column }) => column));
  try {
    for await (const batch of table.batches([...wanted])) {
      append(columns, reader.read({ ...batch, first: columns[0].values.length }));
    }
  } catch (error) {
    blame(error);
  }
  return { columns, description: describe(format.name, selection.omissions, selection.warnings) };
}

/** The numeric columns of a table in any format, as the command line reads them. */
export async function readTable(file: File): Promise<Table> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const format = formatOf(file.name, bytes);
  const reading = format ? readTyped(file.name, bytes, format) : readText(file.name, bytes);
  return reading.catch((error: Error) => {
    if (!/--[a-z]/.test(error.message)) throw error;
    throw new Error(
      `${error.message} The gpu-em command takes such flags, and this page does not.`,
    );
  });
}
