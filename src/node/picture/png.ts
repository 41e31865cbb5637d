import { PNG } from 'pngjs';
import { check } from '../../formats/damage.js';
import { type Bitmap, checkSize } from './bitmap.js';

const SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const CHUNK_FRAME_BYTES = 12;
/** Deflate shrinks nothing by more than this. */
const BEST_COMPRESSION = 1032;

/** Where the last chunk ends. A chunk may hold a whole thumbnail, so searching would not do. */
function endOf(bytes: Buffer): number {
  let [at, type] = [SIGNATURE_BYTES, ''];
  while (type !== 'IEND') {
    check(at + CHUNK_FRAME_BYTES <= bytes.length, 'it is cut short');
    type = bytes.toString('latin1', at + 4, at + 8);
    at += CHUNK_FRAME_BYTES + bytes.readUInt32BE(at);
  }
  return at;
}

export function decodePng(bytes: Buffer): Bitmap {
  // Some programs leave data after the end, which pngjs refuses.
  const own = bytes.subarray(0, endOf(bytes));
  const [width, height, depth] = [own.readUInt32BE(16), own.readUInt32BE(20), own[24]];
  checkSize(width, height, (8 * BEST_COMPRESSION * own.length) / depth);
  return PNG.sync.read(own, { skipRescale: depth === 16 });
}

export function encodePng(bitmap: Bitmap): Buffer {
  const bitDepth = bitmap.data instanceof Uint16Array ? 16 : 8;
  const options = { bitDepth, deflateStrategy: 0, deflateLevel: 6, filterType: 0 } as const;
  return PNG.sync.write(bitmap as PNG, options);
}
