import { access, constants, stat } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import { InputError } from '../../index.js';
import { type Destination, identityOf, inputAt, outputAt, STDIN, STDOUT } from './destination.js';
import { fileError } from './file-error.js';

async function checkAccess(name: string, { path, descriptor, stats }: Destination): Promise<void> {
  if (stats?.isDirectory() || name.endsWith(sep)) {
    throw new InputError(`Cannot write ${name}: it is a folder.`);
  }
  if (descriptor !== undefined) {
    if (stats) return;
    throw new InputError(`Cannot write ${name}: it is not open. Redirect it, or name a file.`);
  }
  await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (stats) await access(path, constants.W_OK);
  // A file's draft is written beside it.
  if (!stats || stats.isFile()) await access(dirname(path), constants.W_OK);
}

/** Refuses, before any long work, outputs that cannot be written or would spoil another file of the run. */
export async function checkOutputs(
  outputs: Record<string, string | undefined>,
  inputs: (string | undefined)[],
): Promise<void> {
  const sources = inputs.filter((path) => path !== undefined).map(inputAt);
  if (sources.filter(({ descriptor }) => descriptor === STDIN).length > 1) {
    throw new InputError('Two inputs would both be standard input. Name a file for one of them.');
  }
  const uses = new Map(sources.map((source) => [identityOf(source), 'an input']));
  if (uses.has(identityOf(outputAt('-')))) {
    throw new InputError('Standard output goes to a file that is an input. Name another file.');
  }
  for (const [flag, path] of Object.entries(outputs)) {
    if (path === undefined) continue;
    if (path === '') throw new InputError(`${flag} needs the name of a file.`);
    const destination = outputAt(path);
    const { descriptor, stats } = destination;
    // A pipe or a terminal may take an output under each of its names, such as - and /dev/stdout.
    const isStream = descriptor !== undefined && !stats?.isFile();
    const identity = isStream ? resolve(path) : identityOf(destination);
    const use = uses.get(identity);
    if (use) {
      const place = descriptor === STDOUT ? 'standard output' : path;
      throw new InputError(`${flag} would write to ${place}, which is ${use}. Name another file.`);
    }
    // A device such as /dev/null keeps nothing that a second output could spoil.
    const isDevice = descriptor === undefined && stats?.isCharacterDevice();
    if (!isDevice) uses.set(identity, `taken by ${flag}`);
    await checkAccess(path, destination).catch(fileError(`Cannot write ${path}`));
  }
}
