#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { messageOf } from '../../core/errors.js';
import { note, warn } from '../files/terminal.js';
import { addAlign } from './align/command.js';
import { toShortFlag } from './align/options.js';
import { addDevices } from './devices.js';
import { addFit } from './fit/command.js';
import { addExamples, withFlagNames } from './flags.js';
import { METHODS } from './methods.js';
import { addPalette } from './palette.js';
import { addPredict } from './predict.js';
import { addWorker } from './worker.js';

const BAD_USAGE = 2;

function program(): Command {
  const { version } = createRequire(import.meta.url)('gpu-em/package.json');
  const root = new Command('gpu-em')
    .description('Clusters tables and pictures, and aligns words, on your GPU.')
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .showHelpAfterError('(--help shows the options, with examples)');
  addExamples(root, [
    'gmm flowers.csv -k 3 --out labelled.csv --plot clusters.svg',
    'palette photo.jpg -k 8 --out poster.png',
    'align -i corpus.txt -d -o -v > forward.align',
    'gmm --help',
  ]);
  for (const method of METHODS) addFit(root, method);
  addPredict(root);
  addPalette(root);
  addAlign(root);
  addDevices(root);
  addWorker(root);
  return root;
}

/** Says what went wrong, and returns the exit status. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_USAGE;
  note(`error: ${withFlagNames(messageOf(error))}`);
  return error instanceof Error && error.name === 'InputError' ? BAD_USAGE : 1;
}

// The library warns on the console at each call, and a file takes many.
const warned = new Set<string>();
console.warn = (message: unknown): void => {
  const text = String(message).replace(/^gpu-em \(.*?\): /, '');
  if (!warned.has(text)) warn(withFlagNames(text));
  warned.add(text);
};

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on('error', (error: NodeJS.ErrnoException) =>
  process.exit(error.code === 'EPIPE' ? 0 : report(error)),
);
process.stderr.on('error', () => undefined);
process.on('uncaughtException', (error) => process.exit(report(error)));

program()
  .parseAsync(process.argv[2] === 'align' ? process.argv.map(toShortFlag) : process.argv)
  .catch((error: unknown) => {
    process.exitCode = report(error);
  });
