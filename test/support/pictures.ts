import { encode } from 'fast-png';
import jpeg from 'jpeg-js';

export const [WIDTH, HEIGHT] = [32, 16];
export const [RED, BLUE] = [
  [200, 40, 40],
  [20, 60, 220],
];

/** The left quarter has one value, and the rest another. */
export function pixels(left, right) {
  const all = Array.from({ length: WIDTH * HEIGHT }, (_, at) =>
    at % WIDTH < WIDTH / 4 ? left : right,
  );
  return all.flat();
}

/** By another library than the one that reads it. */
export function pngOf(left, right, { depth = 8, ...more } = {}) {
  const data = (depth === 16 ? Uint16Array : Uint8Array).from(pixels(left, right));
  const image = { width: WIDTH, height: HEIGHT, channels: left.length, depth, data, ...more };
  return Buffer.from(encode(image));
}

export function jpegOf(left, right) {
  const data = Buffer.from(pixels([...left, 255], [...right, 255]));
  return jpeg.encode({ width: WIDTH, height: HEIGHT, data }, 100).data;
}

/** Puts a segment, given in hexadecimal, at the start of a JPEG file. */
export function withSegment(bytes, marker, content) {
  const length = (content.length / 2 + 2).toString(16).padStart(4, '0');
  const segment = Buffer.from(marker + length + content, 'hex');
  return Buffer.concat([bytes.subarray(0, 2), segment, bytes.subarray(2)]);
}

export function withOrientation(bytes, orientation) {
  const tiff = `4d4d002a00000008 0001 0112 0003 00000001 000${orientation}0000 00000000`;
  return withSegment(bytes, 'ffe1', `457869660000${tiff.replaceAll(' ', '')}`);
}
