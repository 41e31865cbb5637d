import { messageOf } from '../../core/errors.js';
import { InputError } from '../../index.js';
import type { Bitmap } from './bitmap.js';
import { decodeJpeg, encodeJpeg } from './jpeg.js';
import { decodePng, encodePng } from './png.js';

export function decode(name: string, format: 'PNG' | 'JPEG', bytes: Buffer): Bitmap {
  try {
    return format === 'PNG' ? decodePng(bytes) : decodeJpeg(bytes);
  } catch (error) {
    throw new InputError(`Cannot read ${name} as a ${format} picture: ${messageOf(error)}.`);
  }
}

/** Encodes as JPEG if `path` ends in .jpg or .jpeg, and otherwise as PNG. */
export function encode(path: string, bitmap: Bitmap): Buffer {
  return /\.jpe?g$/i.test(path) ? encodeJpeg(bitmap) : encodePng(bitmap);
}
