import { blamed } from '../../formats/damage.js';
import type { Bitmap } from './bitmap.js';
import { decodeJpeg, encodeJpeg } from './jpeg.js';
import { decodePng, encodePng } from './png.js';

export function decode(name: string, format: 'PNG' | 'JPEG', bytes: Buffer): Bitmap {
  try {
    return format === 'PNG' ? decodePng(bytes) : decodeJpeg(bytes);
  } catch (error) {
    throw blamed(error, name, `a ${format} picture`);
  }
}

/** Encodes as JPEG if `path` ends in .jpg or .jpeg, and otherwise as PNG. */
export function encode(path: string, bitmap: Bitmap): Buffer {
  return /\.jpe?g$/i.test(path) ? encodeJpeg(bitmap) : encodePng(bitmap);
}
