import { check } from '../../formats/damage.js';

/** Red, green, blue and alpha for each pixel, in 8 bits each or in 16. */
export interface Bitmap {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Uint16Array;
}

export const MOST_MEGAPIXELS = 100;

/** How many of a bitmap's levels make one on the scale of 0 to 255. */
export function levelsPerUnit({ data }: Bitmap): number {
  return data instanceof Uint16Array ? 257 : 1;
}

/** `most` is how many pixels a file of this length could hold. */
export function checkSize(width: number, height: number, most: number): void {
  const pixels = `${width} × ${height} pixels`;
  check(
    width * height <= MOST_MEGAPIXELS * 1e6,
    `it has ${pixels}, and the limit is ${MOST_MEGAPIXELS} million`,
  );
  check(width * height <= most, `it is too short for its ${pixels}`);
}
