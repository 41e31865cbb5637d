import { isList } from '../../core/arrays.js';
import { describe, InputError } from '../../core/errors.js';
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

export async function readPixels(image: ImageLike, task: Task): Promise<Pixels> {
  if (!isImage(image) || !isList(image.data)) {
    throw new InputError(
      `palette: the image is ${describe(image)}. Pass an ImageData, from a canvas's getImageData().`,
    );
  }
  pixelCount(image);
  const { data } = image;
  if (data instanceof Uint8ClampedArray || data instanceof Uint8Array) return data;
  await eachSlice(data, task, (first, end) => {
    for (let at = 4 * first; at < 4 * end; at++) {
      if (typeof data[at] === 'number' && data[at] === (data[at] & 255)) continue;
      throw new InputError(
        `palette: data[${at}] is ${describe(data[at])}. Give whole numbers from 0 to 255.`,
      );
    }
  });
  return data;
}
