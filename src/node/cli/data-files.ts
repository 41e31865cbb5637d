import { type Option } from 'commander';
import { formatOf, HEAD_BYTES } from '../../formats/typed/formats.js';
import { InputError } from '../../index.js';
import type { DataFile, Labeller } from '../files/data-file.js';
import { Input } from '../files/input.js';
import { JSON_LINES } from '../table/results.js';
import { type TableOptions, TextTableFile } from '../table/text-file.js';
import { flag } from './flags.js';

const SIGNATURES = { PNG: '89504e470d0a1a0a', JPEG: 'ffd8ff' };
const NOT_A_PICTURE = /\.(csv|tsv|txt|gif|webp|bmp|tiff?|svg)$/i;
const NOT_A_TABLE = /\.(png|jpe?g|xlsx?|ods|json|parquet|npy|arrow|feather|arff|gz)$/i;

/** The help's words for what `openDataFile` opens. */
export const DATA_FORMATS = 'CSV, TSV, .npy, Parquet, Arrow, JSON, ARFF, PNG or JPEG';

export function scoresOption(): Option {
  return flag('--scores', "add each row's log density under a mixture; anomalies have the lowest");
}

export async function pictureFormatOf(input: Input): Promise<'PNG' | 'JPEG' | undefined> {
  const start = (await input.head(HEAD_BYTES)).toString('hex', 0, 8);
  return (['PNG', 'JPEG'] as const).find((name) => start.startsWith(SIGNATURES[name]));
}

/** Opens a file as a picture or a typed table if its first bytes say so, and otherwise as text. */
export async function openDataFile(path: string, options: TableOptions): Promise<DataFile> {
  const input = await Input.open(path);
  const picture = await pictureFormatOf(input);
  if (picture)
    return (await import('../picture/picture.js')).PictureFile.open(input, picture, options);
  const format = formatOf(input.name, await input.head(HEAD_BYTES));
  return input.withProgress<DataFile>('Opening', async () =>
    format
      ? (await import('../typed/typed-file.js')).TypedFile.open(input, format, options)
      : TextTableFile.open(input, options),
  );
}

export function checkImputes(missing: string | undefined, isMixture: boolean): void {
  if (missing !== 'impute' || isMixture) return;
  throw new InputError(
    '--missing impute needs a Gaussian mixture of numbers alone. Fill the cells with gmm first, or give --missing drop.',
  );
}

export function checkPictureName(path: string): void {
  if (!NOT_A_PICTURE.test(path)) return;
  throw new InputError(`Cannot write pixels as ${path}. Name it .png or .jpg.`);
}

/** Refuses, before any long work, an output that the file cannot be written as. */
export function checkWritable(dataFile: DataFile, path = '-', scores?: boolean): void {
  const { noun } = dataFile;
  if (scores && noun === 'pixel') throw new InputError('--scores is for tables, not pictures.');
  if (noun === 'pixel') return checkPictureName(path);
  const isTyped = !(dataFile instanceof TextTableFile);
  if (!NOT_A_TABLE.test(path) && (isTyped || !JSON_LINES.test(path))) return;
  const endings = isTyped ? '.csv, .tsv or .jsonl' : '.csv or .tsv';
  throw new InputError(`Cannot write rows as ${path}. Name it ${endings}.`);
}

export async function writeLabelled(
  dataFile: DataFile,
  labeller: Labeller,
  path: string,
  withScores?: boolean,
): Promise<void> {
  const work = (): Promise<void> => dataFile.write(path, labeller, withScores);
  const toTerminal = path === '-' && process.stdout.isTTY;
  if (!toTerminal) return dataFile.input.withProgress('Labelling', work);
  if (dataFile.noun === 'row') return work();
  throw new InputError('Name a file for the segmented picture with --out.');
}
