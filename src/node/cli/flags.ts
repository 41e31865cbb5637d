import { readFileSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../../core/errors.js';
import type { Warning } from '../../index.js';
import { warn } from '../files/terminal.js';

export function number(text: string): number {
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('It must be a number, such as 3 or 0.5.');
}

export function positiveNumber(text: string): number {
  if (number(text) > 0) return Number(text);
  throw new InvalidArgumentError('It must be above 0.');
}

export function wholeNumber(text: string): number {
  if (/^\s*\d+\s*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

export function list(text: string): string[] {
  return text.split(',').map((item) => item.trim());
}

export function svgPath(path: string): string {
  if (!/\.(png|jpe?g|pdf)$/i.test(path)) return path;
  throw new InvalidArgumentError('A plot is SVG, so end its name with .svg.');
}

/** The files that `jsonArray` has read, which no output may replace. */
export const jsonArrayFiles: string[] = [];

/** Reads a JSON array from `text` itself, or from the file that it names. */
export function jsonArray(text: string): unknown {
  const isWrittenOut = text.trim().startsWith('[');
  if (!isWrittenOut) jsonArrayFiles.push(text);
  try {
    return JSON.parse((isWrittenOut ? text : readFileSync(text, 'utf8')).trim());
  } catch (error) {
    throw new InvalidArgumentError(
      `It must be JSON such as [[1,2],[3,4]], or a file of that. ${messageOf(error)}`,
    );
  }
}

export function flag(flags: string, help: string, parse?: (text: string) => unknown): Option {
  const option = new Option(flags, help);
  return parse ? option.argParser(parse) : option;
}

export function addGroup(command: Command, heading: string, options: Option[]): void {
  for (const option of options) command.addOption(option.helpGroup(heading));
}

/** The values that were given for `options`, under the library's names. */
export function valuesOf(options: Option[], flags: object): Record<string, unknown> {
  const names = options.map((option) => option.attributeName());
  return Object.fromEntries(Object.entries(flags).filter(([name]) => names.includes(name)));
}

/** Finds the library's options in a message. Only whole words match, so `maxIter.csv` does not. */
const OPTION_NAMES = new RegExp(
  String.raw`(?<=the option )\w+|(?<=^|[\s(])(?:n(?:Components|Clusters|Init)|maxIter|(?<=maxIter or )tol|` +
    'regCovar|covarianceType|(?:mean|covariance|degreesOfFreedom)Prior|^noise(?= needs a numeric)|(?:weights|means|precisions|centers)Init|sampleWeight|' +
    String.raw`binSeeding|(?<=set )standardize)(?=$|[\s,:)]|\.(?:\s|$))`,
  'g',
);

/** Rewrites a message of the library with flags for options, such as `--max-iter` for `maxIter`. */
export function withFlagNames(message: string): string {
  const flagOf = (name: string): string =>
    /^n(Components|Clusters|Colors)$/.test(name)
      ? '-k'
      : `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  return message
    .replace(OPTION_NAMES, flagOf)
    .replaceAll("missing: 'marginalize'", '--missing marginalize')
    .replaceAll('backends()', '"gpu-em devices"');
}

export function onWarning({ message }: Warning): void {
  warn(withFlagNames(message));
}

export function addExamples(command: Command, examples: string[]): void {
  const lines = examples.map((example) => `\n  gpu-em ${example}`);
  command.addHelpText('after', `\nExamples:${lines.join('')}`);
}
