import { InputError } from '../../core/errors.js';
import { MissingMarks, type MissingOptions } from '../missing.js';
import type { Bytes, Lines, TypedTable } from './table.js';

/** How much of a file's start tells its format. */
export const HEAD_BYTES = 2 ** 16;

/** The two ways to read a file. A format asks for one of them. */
export interface FileAccess {
  bytes(): Promise<Bytes>;
  lines(): Promise<Lines>;
}

/** A format of tables whose cells have types. Its decoder is loaded only for a file of its own. */
export interface Format {
  readonly name: string;
  /** How its files start, if each byte is read as a letter. */
  readonly start: RegExp;
  /** The endings of its files' names, for those that start otherwise. */
  readonly ending: RegExp;
  open(file: FileAccess, options: MissingOptions): Promise<TypedTable>;
}

const BINARY_FORMATS: Format[] = [
  {
    name: 'a NumPy array',
    start: /^\x93NUMPY/,
    ending: /\.npy$/,
    open: async (file) => (await import('./npy.js')).openNpy(await file.bytes()),
  },
  {
    name: 'Parquet',
    // The first page follows at once, which tells the file from a table with a column PAR1.
    start: /^PAR1\p{Cc}(?<![\t\r\n])/u,
    ending: /\.parquet$/,
    open: async (file) => (await import('./parquet/parquet.js')).openParquet(await file.bytes()),
  },
  {
    name: 'Arrow',
    start: /^(ARROW1\0|\xff{4}|FEA1\0)/,
    ending: /\.(arrows?|feather)$/,
    open: async (file) => (await import('./arrow/arrow.js')).openArrow(await file.bytes()),
  },
];

const JSON_FORMAT: Format = {
  name: 'JSON',
  start: /^\s*(\[\s*)?\{\s*"/,
  ending: /\.(jsonl?|ndjson)$/,
  open: async (file, options) =>
    (await import('./json.js')).openJson(await file.lines(), new MissingMarks(options.na)),
};

const ARFF_FORMAT: Format = {
  name: 'ARFF',
  start: /^\s*(%[^\r\n]*[\r\n]\s*)*@relation\s/i,
  ending: /\.arff$/,
  open: async (file) => (await import('./arff.js')).openArff(await file.lines()),
};

/** Tells a file's format by its first bytes and its name. It is undefined for a text table. */
export function formatOf(name: string, head: Uint8Array): Format | undefined {
  const start = Array.from(head.subarray(0, HEAD_BYTES), (byte) => String.fromCharCode(byte)).join(
    '',
  );
  const plainName = name.toLowerCase().replace(/\.gz$/, '');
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
