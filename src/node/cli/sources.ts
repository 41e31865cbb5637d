import { InvalidArgumentError, type Option } from 'commander';
import { InputError } from '../../index.js';
import { Input } from '../files/input.js';
import type { Labeller, Source } from '../files/source.js';
import { type Status, withProgress } from '../files/terminal.js';
import { Table, type TableOptions } from '../table/table.js';
import { flag, list, wholeNumber } from './flags.js';

const SIGNATURES = { PNG: '89504e470d0a1a0a', JPEG: 'ffd8ff' };
const DELIMITERS = new Map([
  ['tab', '\t'],
  ['\\t', '\t'],
  ['space', ' '],
]);

function delimiter(text: string): string {
  if (/^[^"\r\n]$/.test(text)) return text;
  const named = DELIMITERS.get(text);
  if (named) return named;
  throw new InvalidArgumentError('It must be one character, "tab" or "space".');
}

export function encodingOption(): Option {
  return flag('--encoding <name>', 'if not UTF-8, UTF-16 or Windows-1252');
}

export function weightOption(): Option {
  return flag('--sample-weight <column>', "the column of the rows' weights");
}

export function scoresOption(): Option {
  return flag('--scores', "add each row's log density under a mixture; anomalies have the lowest");
}

export function sourceOptions(): Option[] {
  return [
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
}

/** A bar that follows the reading of `input`. */
export function following(input: Input, text: string): () => Status {
  return () => ({ fraction: input.fractionRead, text });
}

/** A picture if its first bytes say so, and otherwise a table. */
export async function openSource(path: string, options: TableOptions): Promise<Source> {
  const input = await Input.open(path);
  const start = (await input.head(8)).toString('hex', 0, 8);
  const format = (['PNG', 'JPEG'] as const).find((name) => start.startsWith(SIGNATURES[name]));
  if (!format) {
    return withProgress(following(input, `Opening ${input.name}`), () =>
      Table.open(input, options),
    );
  }
  const { Picture } = await import('../picture/picture.js');
  return Picture.open(input, format, options);
}

export function checkImputes(missing: string | undefined, isMixture: boolean): void {
  if (missing !== 'impute' || isMixture) return;
  throw new InputError(
    '--missing impute needs a Gaussian mixture. Fill the cells with gmm first, or give --missing drop.',
  );
}

/** Refuses, before any long work, an output that `source` cannot be written as. */
export function checkWritable({ noun }: Source, path = '-', scores?: boolean): void {
  if (scores && noun === 'pixel') throw new InputError('--scores is for tables, not pictures.');
  const [alien, own] =
    noun === 'pixel'
      ? [/\.(csv|tsv|txt|gif|webp|bmp|tiff?|svg)$/i, '.png or .jpg']
      : [/\.(png|jpe?g|xlsx?|ods|json|parquet|gz)$/i, '.csv or .tsv'];
  if (alien.test(path)) throw new InputError(`Cannot write ${noun}s as ${path}. Name it ${own}.`);
}

export async function writeLabelled(
  source: Source,
  labeller: Labeller,
  path: string,
): Promise<void> {
  const { input, noun } = source;
  const work = (): Promise<void> => source.write(path, labeller);
  const toTerminal = path === '-' && process.stdout.isTTY;
  if (!toTerminal) return withProgress(following(input, `Labelling ${input.name}`), work);
  if (noun === 'pixel') throw new InputError('Name a file for the segmented picture with --out.');
  return work();
}
