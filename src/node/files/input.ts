import { type FileHandle, open, writeFile } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf } from '../../core/errors.js';
import type { Bytes } from '../../formats/typed/table.js';
import { InputError } from '../../index.js';
import { fileError } from './file-error.js';
import { holdOpen, scratchFile } from './scratch.js';
import { withProgress } from './terminal.js';

const BLOCK_BYTES = 2 ** 16;
const LONGEST_READ = 2 ** 30;
const GZIP = 0x1f8b;

/** A pipe can be read only once, so its bytes are copied to a temporary file. */
function spool(pipe: AsyncIterable<Buffer>): Promise<FileHandle> {
  return scratchFile((copy) => writeFile(copy, pipe));
}

async function openSeekable(path: string): Promise<FileHandle> {
  if (path === '-' || path === '/dev/stdin') return spool(process.stdin);
  const file = holdOpen(await open(path));
  const stats = await file.stat();
  if (stats.isDirectory()) throw new InputError(`Cannot read ${path}: it is a folder.`);
  return stats.isFile() ? file : spool(file.createReadStream());
}

/** A file or standard input, gzipped or not, that can be read again and again. */
export class Input {
  /** How far the latest reading has come, from 0 to 1. */
  fractionRead = 0;

  private constructor(
    readonly name: string,
    private readonly file: FileHandle,
    private readonly size: number,
  ) {}

  /** `-` is standard input. */
  static async open(path: string): Promise<Input> {
    if (path === '-' && process.stdin.isTTY) {
      throw new InputError('There is no input. Name a file, or pipe one in. See --help.');
    }
    const name = path === '-' ? 'standard input' : path;
    const file = await openSeekable(path).catch(fileError(`Cannot read ${name}`));
    return new Input(name, file, (await file.stat()).size);
  }

  async *bytes(): AsyncGenerator<Buffer> {
    if (!(await this.isGzipped())) return yield* this.blocks();
    try {
      yield* pipeline(this.blocks(), createGunzip({ chunkSize: BLOCK_BYTES }), () => undefined);
    } catch (error) {
      throw new InputError(`${this.name} is a damaged gzip file: ${messageOf(error)}.`);
    }
  }

  /** The first bytes: at least `least` of them, if there are so many. */
  async head(least: number): Promise<Buffer> {
    const blocks: Buffer[] = [];
    let length = 0;
    for await (const block of this.bytes()) {
      blocks.push(block);
      length += block.length;
      if (length >= least) break;
    }
    return Buffer.concat(blocks);
  }

  /** Runs `work` under a progress bar that follows the reading, such as "Reading a.csv". */
  withProgress<Result>(verb: string, work: () => Promise<Result>): Promise<Result> {
    const text = `${verb} ${this.name}`;
    return withProgress(() => ({ fraction: this.fractionRead, text }), work);
  }

  whole(): Promise<Buffer> {
    return this.head(Infinity);
  }

  /** The bytes, to be read in any order. Those of a gzipped file go to a temporary one first. */
  async seekable(): Promise<Bytes> {
    const file = (await this.isGzipped()) ? await spool(this.bytes()) : this.file;
    const readInto = async (target: Uint8Array, position: number): Promise<void> => {
      for (let done = 0; done < target.length; ) {
        const length = Math.min(target.length - done, LONGEST_READ);
        const { bytesRead } = await file.read(target, done, length, position + done);
        if (bytesRead === 0) throw new InputError(`${this.name} changed while it was read.`);
        done += bytesRead;
      }
    };
    return { name: this.name, size: (await file.stat()).size, readInto };
  }

  private async isGzipped(): Promise<boolean> {
    return (await this.read(0, 2)).buffer.readUInt16BE() === GZIP;
  }

  private read(position: number, length: number): Promise<{ buffer: Buffer; bytesRead: number }> {
    return this.file.read(Buffer.alloc(length), 0, length, position);
  }

  private async *blocks(): AsyncGenerator<Buffer> {
    let next = this.read(0, BLOCK_BYTES);
    for (let position = 0; ; ) {
      const { buffer, bytesRead } = await next;
      if (bytesRead === 0) return;
      position += bytesRead;
      // The next block is read while this one is parsed. Its failure counts only if it is awaited.
      next = this.read(position, BLOCK_BYTES);
      next.catch(() => undefined);
      this.fractionRead = position / this.size;
      yield buffer.subarray(0, bytesRead);
    }
  }
}

/** Opens a file that an earlier run saved. If `parse` fails, the error says that it is not `what`. */
export async function loadSaved<Saved>(
  path: string,
  what: string,
  parse: (input: Input) => Promise<Saved>,
): Promise<Saved> {
  const input = await Input.open(path);
  return parse(input).catch((error: unknown) => {
    // The library's advice on calling `load` is of no use on the command line.
    const cause = messageOf(error).replace(
      /^\w+\.load cannot read this model\. | It takes .*$/g,
      '',
    );
    throw new InputError(`${input.name} is not ${what}. ${cause}`);
  });
}
