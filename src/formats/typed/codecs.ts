// The compressions of Parquet and Arrow. Each is told its output's length, and takes no more memory.
import { decompressZstd } from 'hyparquet-compressors';
import { decompressBlock } from 'lz4js';
import { check } from '../damage.js';

const LZ4_FRAME = 0x184d2204;
const LZ4_FLAGS = { blockChecksums: 0x10, contentSize: 0x08 };
const LZ4_STORED = 2 ** 31;

export function fromZstd(input: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  decompressZstd(input, output);
  return output;
}

/** lz4js can walk a frame too, but it follows a damaged block's size far past the input's end. */
export function fromLz4Frame(input: Uint8Array, length: number): Uint8Array {
  const view = new DataView(input.buffer, input.byteOffset, input.length);
  check(view.getUint32(0, true) === LZ4_FRAME, 'a compressed part is damaged');
  const checksumBytes = input[4] & LZ4_FLAGS.blockChecksums ? 4 : 0;
  const output = new Uint8Array(length);
  let [at, filled] = [input[4] & LZ4_FLAGS.contentSize ? 15 : 7, 0];
  for (let word = view.getUint32(at, true); word > 0; word = view.getUint32(at, true)) {
    const block = input.subarray(at + 4, at + 4 + (word % LZ4_STORED));
    if (word < LZ4_STORED) filled = decompressBlock(block, output, 0, block.length, filled);
    else {
      output.set(block, filled);
      filled += block.length;
    }
    at += 4 + block.length + checksumBytes;
  }
  check(filled === length, 'a compressed part is damaged');
  return output;
}
