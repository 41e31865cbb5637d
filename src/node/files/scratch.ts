import { randomUUID } from 'node:crypto';
import { type FileHandle, open, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileError } from './file-error.js';

/** Node warns of a handle that is collected while open. */
const held: FileHandle[] = [];

export function holdOpen(file: FileHandle): FileHandle {
  held.push(file);
  return file;
}

/** A temporary file that `fill` has written. It has no name, so it goes however the process ends. */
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
