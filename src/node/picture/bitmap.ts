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

/** Alpha is rounded up, so that the faintest pixel stays visible. */
export function inEightBits(bitmap: Bitmap): Bitmap {
  const unit = levelsPerUnit(bitmap);
  if (unit === 1) return bitmap;
  const { width, height, data } = bitmap;
  const levelAt = (_: number, at: number): number =>
    at % 4 === 3 ? Math.ceil(data[at] / unit) : Math.round(data[at] / unit);
  return { width, height, data: new Uint8Array(data.length).map(levelAt) };
}

/** A copy in which each pixel has its label's colour, and its own alpha. Label −1 leaves it alone. */
export function painted(
  bitmap: Bitmap,
  colors: readonly { readonly rgb: readonly number[] }[],
  labels: Int32Array,
): Bitmap {
  const { width, height } = bitmap;
  const unit = levelsPerUnit(bitmap);
  const data = bitmap.data.map((level) => level);
  labels.forEach((label, pixel) => {
    for (let d = 0; label >= 0 && d < 3; d++) data[4 * pixel + d] = unit * colors[label].rgb[d];
  });
  return { width, height, data };
}
