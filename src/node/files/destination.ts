import { type BigIntStats, fstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';

export const [STDIN, STDOUT, STDERR] = [0, 1, 2];

const DESCRIPTOR = new RegExp(String.raw`^(?:/dev|/proc/${process.pid}(?:/task/\d+)?)/fd/(\d+)$`);
/** This is Linux's limit. A longer chain is a loop, which the system reports when the file is opened. */
const MOST_LINKS = 40;

/** What a path leads to. */
export interface Destination {
  /** Every link has been followed, even one to a file that is not there yet. */
  readonly path: string;
  /** This is set if the shell opened the file. With `>> log`, only this descriptor appends. */
  readonly descriptor?: number;
  readonly stats?: BigIntStats;
}

function unlessItFails<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

function opened(descriptor: number): Destination {
  const stats = unlessItFails(() => fstatSync(descriptor, { bigint: true }));
  return { path: `/dev/fd/${descriptor}`, descriptor, stats };
}

/** Follows links one by one, since `realpath` fails on a new file and hides a descriptor. */
function follow(name: string, links = 0): Destination {
  const folder = unlessItFails(() => realpathSync.native(dirname(name)));
  const path = folder && !name.endsWith(sep) ? join(folder, basename(name)) : name;
  const [, descriptor] = DESCRIPTOR.exec(path) ?? [];
  if (descriptor) return opened(Number(descriptor));
  const target = links < MOST_LINKS && unlessItFails(() => readlinkSync(path));
  if (target) return follow(isAbsolute(target) ? target : folder + sep + target, links + 1);
  return { path, stats: unlessItFails(() => statSync(path, { bigint: true })) };
}

/** Gives a key that is the same for all the names of one file. */
export function identityOf({ path, stats }: Destination): string {
  return stats?.isFile() && stats.ino > 0 ? `${stats.dev}:${stats.ino}` : path;
}

export function inputAt(path: string): Destination {
  return path === '-' ? opened(STDIN) : follow(path);
}

/** In `--out log >> log`, the output is standard output. The same holds for standard error. */
export function outputAt(path: string): Destination {
  const named = path === '-' ? opened(STDOUT) : follow(path);
  if (named.descriptor !== undefined) return named;
  const streams = [STDOUT, STDERR].map(opened);
  return streams.find((stream) => identityOf(stream) === identityOf(named)) ?? named;
}

/**
 * Whether an output needs standard output to itself. `-` always does. `/dev/stdout` does only if it
 * leads to a file, since a pipe or a terminal takes one output after another and loses none.
 */
export function ownsStandardOutput(path: string): boolean {
  const { descriptor, stats } = outputAt(path);
  return path === '-' || (descriptor === STDOUT && stats?.isFile() === true);
}
