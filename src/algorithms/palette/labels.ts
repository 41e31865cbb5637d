import { range } from '../../core/arrays.js';
import { mix } from '../../core/random.js';
import type { Task } from '../../core/task.js';
import { lightOf, nearestOf, oklabOf, type Rgb } from './oklab.js';
import { eachSlice, type Pixels } from './pixels.js';

/** Neighbouring pixels repeat their colours, so the labels of about this many are remembered. */
const REMEMBERED = 2 ** 16;

/** Each pixel's nearest colour in OKLab, or −1 if it is transparent, and the alpha that each colour gets. */
export async function labelPixels(
  pixels: Pixels,
  colors: readonly Rgb[],
  task: Task,
): Promise<{ labels: Int32Array; weights: Float64Array }> {
  const light = range(256).map(lightOf);
  const centers = colors.map((rgb) => oklabOf(light[rgb[0]], light[rgb[1]], light[rgb[2]]));
  const keys = new Int32Array(REMEMBERED).fill(-1);
  const known = new Int32Array(REMEMBERED);
  const labels = new Int32Array(pixels.length / 4);
  const weights = new Float64Array(colors.length);
  await eachSlice(pixels, task, (first, end) => {
    for (let i = first, at = 4 * first; i < end; i++, at += 4) {
      labels[i] = -1;
      if (pixels[at + 3] === 0) continue;
      const key = (pixels[at] << 16) | (pixels[at + 1] << 8) | pixels[at + 2];
      const slot = mix(0, key) & (REMEMBERED - 1);
      if (keys[slot] !== key) {
        const point = oklabOf(light[pixels[at]], light[pixels[at + 1]], light[pixels[at + 2]]);
        keys[slot] = key;
        known[slot] = nearestOf(centers, point);
      }
      labels[i] = known[slot];
      weights[known[slot]] += pixels[at + 3];
    }
  });
  return { labels, weights };
}
