import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, type Stats } from 'node:fs';
import { access, constants, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../../index.js';
import { fileError } from './file-error.js';

type Content = string | Uint8Array | Iterable<string> | AsyncIterable<string>;

const ENDINGS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

function statOf(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}

export async function print(content: Content): Promise<void> {
  const pieces = typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
  for await (const piece of pieces) {
    if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
  }
}

/** Files that are not yet whole. */
const drafts = new Set<string>();

function discardDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

/**
 * Until the first draft, a signal ends the process by itself, however busy that is. The listeners
 * then stay, since Node loses a signal whose listener is removed before it has run.
 */
function discardDraftsAtTheEnd(): void {
  if (process.listeners('exit').includes(discardDrafts)) return;
  process.on('exit', discardDrafts);
  for (const signal of ENDINGS) {
    process.once(signal, () => {
      discardDrafts();
      process.kill(process.pid, signal);
    });
  }
}

async function replace(path: string, content: Content): Promise<void> {
  const existing = await statOf(path);
  if (existing && !existing.isFile()) return writeFile(path, content);
  const target = existing ? await realpath(path) : path;
  const draft = join(dirname(target), `.gpu-em-${randomUUID()}`);
  discardDraftsAtTheEnd();
  drafts.add(draft);
  try {
    await writeFile(draft, content, { mode: existing?.mode, flag: 'wx' });
    await rename(draft, target);
  } finally {
    rmSync(draft, { force: true });
    drafts.delete(draft);
  }
}

/** Writes a file whole or not at all. `-` is standard output. */
export function write(path: string, content: Content): Promise<void> {
  if (path === '-') return print(content);
  return replace(path, content).catch(fileError(`Cannot write ${path}`));
}

async function identityOf(path: string): Promise<string> {
  return path === '-' ? path : realpath(path).catch(() => resolve(path));
}

/** Refuses, before any long work, outputs that cannot be written or would replace another file of the run. */
export async function checkOutputs(
  outputs: Record<string, string | undefined>,
  inputs: (string | undefined)[],
): Promise<void> {
  if (inputs.filter((path) => path === '-').length > 1) {
    throw new InputError('Two inputs would both be standard input. Name a file for one of them.');
  }
  const uses = new Map<string, string>();
  for (const path of inputs) {
    if (path && path !== '-') uses.set(await identityOf(path), 'an input');
  }
  for (const [flag, path] of Object.entries(outputs)) {
    if (path === undefined) continue;
    const identity = await identityOf(path);
    const use = uses.get(identity);
    if (use) {
      const place = path === '-' ? 'standard output' : path;
      throw new InputError(`${flag} would write to ${place}, which is ${use}. Name another file.`);
    }
    uses.set(identity, `taken by ${flag}`);
    if (path === '-') continue;
    const existing = await statOf(identity);
    if (existing?.isDirectory()) throw new InputError(`Cannot write ${path}: it is a folder.`);
    const place = existing ? identity : dirname(identity);
    await access(place, constants.W_OK).catch(fileError(`Cannot write ${path}`));
  }
}
