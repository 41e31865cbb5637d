import { range } from '../../core/arrays.js';
import { mix } from '../../core/random.js';
import type { Task } from '../../core/task.js';
import { lightOf } from './oklab.js';
import { eachSlice, type Pixels } from './pixels.js';

/** Some visible pixels of like colour. */
export interface Bin {
  /** Their mean, in sRGB. */
  readonly rgb: readonly number[];
  /** The sum of their alphas, and the highest. */
  readonly weight: number;
  readonly alpha: number;
}

const MOST_BINS = 2 ** 15;
/** The bins lie in a hash table that is at most half full. */
const SLOTS = 2 * MOST_BINS;

/**
 * Cuts each channel into `steps`, or fewer if that makes too many bins. With 512, each colour has a
 * bin of its own. With 32, there cannot be too many.
 */
export async function histogramOf(pixels: Pixels, task: Task, steps = 512): Promise<Bin[]> {
  // The steps are even in lightness, since OKLab puts the darkest levels far apart.
  const stepOf = Int32Array.from(range(256), (level) => steps * Math.cbrt(lightOf(level)));
  const keys = new Int32Array(SLOTS).fill(-1);
  const sums = new Float64Array(4 * SLOTS);
  const alphas = new Uint8Array(SLOTS);
  const used: number[] = [];
  await eachSlice(pixels, task, (first, end) => {
    for (let at = 4 * first; at < 4 * end && used.length <= MOST_BINS; at += 4) {
      const alpha = pixels[at + 3];
      if (alpha === 0) continue;
      const key =
        (stepOf[pixels[at]] << 20) | (stepOf[pixels[at + 1]] << 10) | stepOf[pixels[at + 2]];
      let slot = mix(0, key) & (SLOTS - 1);
      while (keys[slot] !== key && keys[slot] >= 0) slot = (slot + 1) & (SLOTS - 1);
      if (keys[slot] < 0) used.push(slot);
      keys[slot] = key;
      for (let d = 0; d < 3; d++) sums[4 * slot + d] += alpha * pixels[at + d];
      sums[4 * slot + 3] += alpha;
      if (alpha > alphas[slot]) alphas[slot] = alpha;
    }
  });
  if (used.length > MOST_BINS) return histogramOf(pixels, task, Math.min(steps / 2, 64));
  return used.map((slot) => {
    const weight = sums[4 * slot + 3];
    return { rgb: [0, 1, 2].map((d) => sums[4 * slot + d] / weight), weight, alpha: alphas[slot] };
  });
}
