import { MissingMarks } from '../../formats/missing.js';
import type { Lines, TypedTable } from '../../formats/typed/table.js';
import { InputError } from '../../index.js';
import type { Input } from '../files/input.js';
import { Text } from '../files/text.js';
import type { TableOptions } from '../table/text-file.js';

/** A format of tables whose cells have types. Its decoder is loaded only for a file of its own. */
export interface Format {
  readonly name: string;
  /** How its files start, if each byte is read as a letter. */
  readonly start: RegExp;
  /** The endings of its files' names, for those that start otherwise. */
  readonly ending: RegExp;
  open(input: Input, options: TableOptions): Promise<TypedTable>;
}

export const JSON_LINES = /\.(jsonl|ndjson)$/i;

async function linesOf(input: Input, options: TableOptions): Promise<Lines> {
  const text = await Text.of(input, options);
  return { name: input.name, blocks: () => text.blocks() };
}

const BINARY_FORMATS: Format[] = [
  {
    name: 'a NumPy array',
    start: /^\x93NUMPY/,
    ending: /\.npy$/,
    open: async (input) =>
      (await import('../../formats/typed/npy.js')).openNpy(await input.seekable()),
  },
  {
    name: 'Parquet',
    // The first page follows at once, which tells the file from a table with a column PAR1.
    start: /^PAR1\p{Cc}(?<![\t\r\n])/u,
    ending: /\.parquet$/,
    open: async (input) =>
      (await import('../../formats/typed/parquet/parquet.js')).openParquet(await input.seekable()),
  },
  {
    name: 'Arrow',
    start: /^(ARROW1\0|\xff{4}|FEA1\0)/,
    ending: /\.(arrows?|feather)$/,
    open: async (input) =>
      (await import('../../formats/typed/arrow/arrow.js')).openArrow(await input.seekable()),
  },
];

const JSON_FORMAT: Format = {
  name: 'JSON',
  start: /^\s*(\[\s*)?\{\s*"/,
  ending: /\.(jsonl?|ndjson)$/,
  open: async (input, options) =>
    (await import('../../formats/typed/json.js')).openJson(
      await linesOf(input, options),
      new MissingMarks(options.na),
    ),
};

const ARFF_FORMAT: Format = {
  name: 'ARFF',
  start: /^\s*(%[^\r\n]*[\r\n]\s*)*@relation\s/i,
  ending: /\.arff$/,
  open: async (input, options) =>
    (await import('../../formats/typed/arff.js')).openArff(await linesOf(input, options)),
};

/** Tells a file's format by its first bytes and its name. It is undefined for a text table. */
export function formatOf(name: string, head: Buffer): Format | undefined {
  const [start, plainName] = [head.toString('latin1'), name.toLowerCase().replace(/\.gz$/, '')];
  const isNamed = ({ ending }: Format): boolean => ending.test(plainName);
  if (start.startsWith('PK\x03\x04') && plainName.endsWith('.npz')) {
    throw new InputError(
      `${name} is a zip file of arrays. Unzip it, and name one of its .npy files.`,
    );
  }
  // A binary file whose start is damaged should not be called a bad text.
  const binary =
    BINARY_FORMATS.find((one) => one.start.test(start)) ??
    (head.includes(0) ? BINARY_FORMATS.find(isNamed) : undefined);
  // A CSV file may well start with a cell of JSON.
  if (binary || /\.[ct]sv$/.test(plainName)) return binary;
  // Without a byte-order mark and UTF-16's zeros, every encoding has the same first letters.
  const text = start.replace(/^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/, '').replaceAll('\0', '');
  return [JSON_FORMAT, ARFF_FORMAT].find(
    (one) => one.start.test(text) || (isNamed(one) && /^[ \t]*[[{%@]/m.test(text)),
  );
}
