import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  type BigIntStats,
  closeSync,
  createWriteStream,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { chmod, chown, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Destination, outputAt, STDERR, STDOUT } from './destination.js';
import { fileError } from './file-error.js';

type FileContent = string | Uint8Array | Iterable<string> | AsyncIterable<string>;

const ENDINGS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const COPY_BYTES = 2 ** 20;

function piecesOf(content: FileContent): Iterable<string | Uint8Array> | AsyncIterable<string> {
  return typeof content === 'string' || content instanceof Uint8Array ? [content] : content;
}

export async function print(
  content: FileContent,
  stream: NodeJS.WritableStream = process.stdout,
): Promise<void> {
  for await (const piece of piecesOf(content)) {
    if (!stream.write(piece)) await once(stream, 'drain');
  }
}

/** A draft is a temporary file, which is renamed to the output's name once it is whole. */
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

/** Whether the draft could be given the owner, group and mode of the file that it replaces. */
async function inherits(draft: string, { uid, gid, mode }: BigIntStats): Promise<boolean> {
  const own = await stat(draft, { bigint: true });
  try {
    if (own.uid !== uid || own.gid !== gid) await chown(draft, Number(uid), Number(gid));
    if (own.mode !== mode) await chmod(draft, Number(mode));
    return true;
  } catch {
    return false;
  }
}

/** The copy is synchronous, so that no signal interrupts it. `copyFile` would set the mode. */
function copyInto(path: string, draft: string): void {
  const [from, to] = [openSync(draft, 'r'), openSync(path, 'w')];
  const buffer = Buffer.alloc(COPY_BYTES);
  try {
    for (let bytes = readSync(from, buffer); bytes > 0; bytes = readSync(from, buffer)) {
      writeFileSync(to, buffer.subarray(0, bytes));
    }
  } finally {
    closeSync(from);
    closeSync(to);
  }
}

async function replace({ path, stats }: Destination, content: FileContent): Promise<void> {
  const draft = join(dirname(path), `.gpu-em-${randomUUID()}`);
  discardDraftsAtTheEnd();
  drafts.add(draft);
  try {
    // The old file may be private, so the draft stays private until it has that file's mode.
    await writeFile(draft, content, { mode: stats ? 0o600 : 0o666, flag: 'wx' });
    if (!stats || (await inherits(draft, stats))) await rename(draft, path);
    else copyInto(path, draft);
  } finally {
    rmSync(draft, { force: true });
    drafts.delete(draft);
  }
}

function writeAt(destination: Destination, content: FileContent): Promise<void> {
  const { path, descriptor, stats } = destination;
  if (descriptor === STDOUT) return print(content);
  if (descriptor === STDERR) return print(content, process.stderr);
  // Opening a descriptor's file again would empty it, and a socket cannot be opened.
  if (descriptor !== undefined && (stats?.isFile() || stats?.isSocket())) {
    const stream = createWriteStream(path, { fd: descriptor, autoClose: false });
    return pipeline(piecesOf(content), stream);
  }
  return stats && !stats.isFile() ? writeFile(path, content) : replace(destination, content);
}

/** Writes a file whole or not at all, and a stream where it stands. `-` is standard output. */
export function write(path: string, content: FileContent): Promise<void> {
  return writeAt(outputAt(path), content).catch(fileError(`Cannot write ${path}`));
}

export interface Output {
  /** Undefined if the user did not ask for this output. */
  readonly path?: string;
  readonly writeTo: (path: string) => Promise<void>;
}

/** Writes to standard output last, so that no file is lost if its reader closes the pipe. */
export async function writeAll(outputs: Output[]): Promise<void> {
  const postponed: Required<Output>[] = [];
  for (const { path, writeTo } of outputs) {
    if (path === undefined) continue;
    if (outputAt(path).descriptor === STDOUT) postponed.push({ path, writeTo });
    else await writeTo(path);
  }
  for (const { path, writeTo } of postponed) await writeTo(path);
}
