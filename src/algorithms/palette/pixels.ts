import { isList } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import type { Task } from '../../core/task.js';
import type { ImageLike } from '../../data/forms.js';
import { inSlices, isImage, pixelCount } from '../../data/grid.js';

/** Red, green, blue and alpha for each pixel, as whole numbers from 0 to 255. */
export type Pixels = ArrayLike<number>;

/** Visits the pixels in slices that stay short even when each is measured against 256 colours. */
export function eachSlice(
  pixels: Pixels,
  task: Task,
  visit: (first: number, end: number) => void,
): Promise<void> {
  return inSlices({ rows: pixels.length / 4, columns: 32 }, task, visit);
}

function areBytes(data: unknown): boolean {
  if (data instanceof Uint8ClampedArray || data instanceof Uint8Array) return true;
  return isList(data) && (data as number[]).every((value) => value === (value & 255));
}

export function pixelsOf(image: ImageLike): Pixels {
  if (!isImage(image) || !areBytes(image.data)) {
    throw new InputError('palette: pass an ImageData, with whole numbers from 0 to 255.');
  }
  const { data, width, height } = image;
  if (data.length !== 4 * width * height) {
    throw new InputError(
      `palette: a ${width} × ${height} picture needs ${4 * width * height} RGBA values, but has ` +
        `${data.length}. Give red, green, blue and alpha for each pixel. An opaque one's alpha is 255.`,
    );
  }
  pixelCount(image);
  return data;
}
