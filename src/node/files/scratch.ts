import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileError } from './file-error.js';

/** Node warns if an open file is garbage-collected, so this list keeps them until the end. */
const held: FileHandle[] = [];

export function holdOpen(file: FileHandle): FileHandle {
  held.push(file);
  return file;
}

/** Lets `fill` write a temporary file. It is unlinked at once, so it cannot outlive the process. */
export function scratchFile(fill: (file: FileHandle) => Promise<void>): Promise<FileHandle> {
  const create = async (): Promise<FileHandle> => {
    const path = join(tmpdir(), `gpu-em-${randomUUID()}`);
    const file = holdOpen(await open(path, 'wx+', 0o600));
    await unlink(path);
    await fill(file);
    return file;
  };
  return create().catch(fileError(`Cannot keep a temporary copy in ${tmpdir()} (see TMPDIR)`));
}
