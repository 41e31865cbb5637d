import { InvalidArgumentError, type Option } from 'commander';
import { InputError } from '../../index.js';
import type { DataFile, Labeller } from '../files/data-file.js';
import { Input } from '../files/input.js';
import { TableFile, type TableOptions } from '../table/table.js';
import { flag, list, wholeNumber } from './flags.js';

const SIGNATURES = { PNG: '89504e470d0a1a0a', JPEG: 'ffd8ff' };

function delimiter(text: string): string {
  if (/^[^"\r\n]$/.test(text)) return text;
  if (text === 'tab' || text === '\\t') return '\t';
  if (text === 'space') return ' ';
  throw new InvalidArgumentError('It must be one character, "tab" or "space".');
}

export function encodingOption(): Option {
  return flag('--encoding <name>', 'if not UTF-8, UTF-16 or Windows-1252');
}

export const WEIGHT_OPTION: Option = flag(
  '--sample-weight <column>',
  "the column of the rows' weights",
);

export function scoresOption(): Option {
  return flag('--scores', "add each row's log density under a mixture; anomalies have the lowest");
}

export const READING_OPTIONS: Option[] = [
  flag('--columns <list>', 'names, numbers from 1, or ranges (default: the numeric ones)', list),
  flag('--missing <how>', 'what an empty or NA cell does; an error by default').choices([
    'error',
    'drop',
    'impute',
  ]),
  flag('--delimiter <char>', 'between cells: a character, "tab" or "space"', delimiter),
  flag('--decimal <mark>', 'the decimal mark').choices(['.', ',']),
  flag('--header', 'the table has a header'),
  flag('--no-header', 'it has none'),
  flag('--skip <n>', 'pass over the first lines', wholeNumber),
  encodingOption(),
];

/** Opens a file as a picture if its first bytes say so, and otherwise as a table. */
export async function openDataFile(path: string, options: TableOptions): Promise<DataFile> {
  const input = await Input.open(path);
  const start = (await input.head(8)).toString('hex', 0, 8);
  const format = (['PNG', 'JPEG'] as const).find((name) => start.startsWith(SIGNATURES[name]));
  if (!format) return input.withProgress('Opening', () => TableFile.open(input, options));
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
