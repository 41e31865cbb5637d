import { LONGEST_LINE } from '../../../src/formats/text/cells.js';
import { ENCODING_BYTES, encodingOf } from '../../../src/formats/text/encoding.js';
import { wholeLines } from '../../../src/formats/text/lines.js';
import { Reading } from '../../../src/formats/text/reading.js';
import { describeTable, type TextTable } from '../../../src/formats/text/table.js';

export interface Column {
  readonly name: string;
  /** NaN where a cell holds no number. */
  readonly values: number[];
}

export interface Csv {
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

function describe(table: TextTable, reading: Reading, encoding: string): string {
  const { dialect, header, columns, selection } = table;
  const choices = [
    `${DELIMITERS[dialect.delimiter]} between cells`,
    ...(columns.some(({ decimal }) => decimal === ',') ? ['decimal commas'] : []),
    header ? `the header in line ${header.line}` : 'no header',
  ];
  const omissions = [...table.omissions, ...selection.omissions, ...reading.omissions];
  return [
    `Read as ${encoding}, with ${new Intl.ListFormat('en-GB').format(choices)}.`,
    ...(omissions.length > 0 ? [`Left out: ${omissions.join(', ')}.`] : []),
    ...[...selection.warnings, ...reading.warnings].map((warning) => `Warning: ${warning}`),
  ].join(' ');
}

async function read(file: File): Promise<Csv> {
  const { name } = file;
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = encodingOf(bytes.subarray(0, ENCODING_BYTES));
  const text = new TextDecoder(encoding).decode(bytes);
  const pieces = Array.from({ length: Math.ceil(text.length / PIECE) }, (_, at) =>
    text.slice(at * PIECE, (at + 1) * PIECE),
  );
  const blocks = (): AsyncIterable<string> =>
    wholeLines(name, pieces, { longestLine: LONGEST_LINE });
  const table = await describeTable({ name, blocks }, {});
  const columns = table.selection.features.map(
    (feature): Column => ({ name: feature.name, values: [] }),
  );
  if (columns.length < 2) throw new Error(`${name} needs at least two columns of numbers.`);
  // Only two columns are shown at a time, so an odd cell in another must not refuse the file.
  const reading = new Reading(table, 'any');
  for await (const { data } of reading.batches()) {
    data.forEach((value, at) => {
      columns[at % columns.length].values.push(value);
    });
  }
  return { columns, description: describe(table, reading, encoding) };
}

/** The numeric columns of a text table, as the command line reads them. */
export function readCsv(file: File): Promise<Csv> {
  return read(file).catch((error: Error) => {
    if (!/--[a-z]/.test(error.message)) throw error;
    throw new Error(
      `${error.message} The gpu-em command takes such flags, and this page does not.`,
    );
  });
}
