import { type Option } from 'commander';
import { InputError } from '../../index.js';
import type { DataFile, Labeller } from '../files/data-file.js';
import { Input } from '../files/input.js';
import { type TableOptions, TextTableFile } from '../table/text-file.js';
import { flag } from './flags.js';

const SIGNATURES = { PNG: '89504e470d0a1a0a', JPEG: 'ffd8ff' };

export function scoresOption(): Option {
  return flag('--scores', "add each row's log density under a mixture; anomalies have the lowest");
}

/** Opens a file as a picture if its first bytes say so, and otherwise as a table. */
export async function openDataFile(path: string, options: TableOptions): Promise<DataFile> {
  const input = await Input.open(path);
  const start = (await input.head(8)).toString('hex', 0, 8);
  const format = (['PNG', 'JPEG'] as const).find((name) => start.startsWith(SIGNATURES[name]));
  if (!format) return input.withProgress('Opening', () => TextTableFile.open(input, options));
  const { PictureFile } = await import('../picture/picture.js');
  return PictureFile.open(input, format, options);
}

export function checkImputes(missing: string | undefined, isMixture: boolean): void {
  if (missing !== 'impute' || isMixture) return;
  throw new InputError(
    '--missing impute needs a Gaussian mixture. Fill the cells with gmm first, or give --missing drop.',
  );
}

/** Refuses, before any long work, an output that the file cannot be written as. */
export function checkWritable({ noun }: DataFile, path = '-', scores?: boolean): void {
  if (scores && noun === 'pixel') throw new InputError('--scores is for tables, not pictures.');
  const [wrongEndings, rightEndings] =
    noun === 'pixel'
      ? [/\.(csv|tsv|txt|gif|webp|bmp|tiff?|svg)$/i, '.png or .jpg']
      : [/\.(png|jpe?g|xlsx?|ods|json|parquet|gz)$/i, '.csv or .tsv'];
  if (wrongEndings.test(path))
    throw new InputError(`Cannot write ${noun}s as ${path}. Name it ${rightEndings}.`);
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
