import { backendSchema } from '../../backends/choice.js';
import { indicesOfLargest, total } from '../../core/arrays.js';
import { callEntries } from '../../core/call-options.js';
import { hexOf } from '../../core/hex.js';
import { parse } from '../../core/schema.js';
import { Task } from '../../core/task.js';
import type { BackendChoice, CallOptions, Warning } from '../../core/types.js';
import type { ImageLike } from '../../data/forms.js';
import { KMeans } from '../k-means/k-means.js';
import { warnOnConsole } from '../shared/fittable.js';
import { clusterCount } from '../shared/options.js';
import { withEdgesJoined } from './edges.js';
import { type Bin, histogramOf } from './histogram.js';
import { labelPixels } from './labels.js';
import { type Medians, medians } from './medians.js';
import { lightOf, oklabOf, type Rgb, rgbOf } from './oklab.js';
import { eachSlice, pixelsOf } from './pixels.js';

/** Taken by `palette`. */
export interface PaletteOptions extends CallOptions {
  /** The most colours to find, up to 256. Default 8. */
  nColors?: number;
  /** Where k-means runs. Default `'auto'`. */
  backend?: BackendChoice;
}

/** One colour of a palette. */
export interface PaletteColor {
  /** Red, green and blue, as whole numbers from 0 to 255. */
  readonly rgb: [number, number, number];
  /** The same for CSS, such as `'#c82828'`. */
  readonly hex: string;
  /** Its part of the picture, in which a pixel weighs as much as its alpha. */
  readonly share: number;
}

/** What `palette` found. */
export interface Palette {
  /** The largest share first, and no two alike. */
  readonly colors: PaletteColor[];
  /** Each pixel's nearest of `colors`, or −1 if it is wholly transparent. */
  readonly labels: Int32Array;
}

const MOST_COLORS = 256;

/** k-means' other warnings name options that `palette` does not have. */
function onWarning(warning: Warning): void {
  if (warning.code === 'fallback') warnOnConsole(warning);
}

/** Each start runs k-means, and moves its centres on to medians. The one with the least error wins. */
async function mainColors(
  histogram: readonly Bin[],
  { nColors, backend, signal }: PaletteOptions & { nColors: number },
  task: Task,
): Promise<Rgb[]> {
  // A picture with few enough colours keeps them all.
  const bins = histogram.length > nColors ? withEdgesJoined(histogram) : histogram;
  const rows = bins.map(({ rgb }) => oklabOf(lightOf(rgb[0]), lightOf(rgb[1]), lightOf(rgb[2])));
  const weights = bins.map(({ weight }) => weight);
  if (rows.length === 0) return [];
  const nClusters = Math.min(nColors, rows.length);
  const centersInit = rows.length === nClusters ? rows : undefined;
  // More starts matter most to a few colours, and cost least there.
  const starts = centersInit ? 1 : Math.min(Math.ceil(128 / nColors), 8);
  let best: Medians = { centers: [], error: Infinity };
  for (let randomState = 0; randomState < starts; randomState++) {
    const model = new KMeans({ nClusters, centersInit, backend, randomState });
    await model.fit(rows, { sampleWeight: weights, signal, onWarning });
    const found = await medians({ rows, weights }, model.centers, task);
    if (found.error < best.error) best = found;
  }
  return best.centers.map(rgbOf);
}

/** A picture's main colours, by k-means in OKLab on a histogram of its pixels. */
export async function palette(image: ImageLike, options?: PaletteOptions): Promise<Palette> {
  const entries = {
    nColors: clusterCount(8, MOST_COLORS),
    backend: backendSchema(),
    ...callEntries(),
  };
  const settings = parse('palette', entries, options);
  const task = new Task(settings.signal);
  const pixels = pixelsOf(image);
  const found = await mainColors(await histogramOf(pixels, task), settings, task);
  const { labels, weights } = await labelPixels(pixels, found, task);

  // Of two centres that round to one colour, the second gets no pixel.
  const order = indicesOfLargest(weights, found.length).filter((k) => weights[k] > 0);
  const ranks = found.map((_, k) => order.indexOf(k));
  await eachSlice(pixels, task, (first, end) => {
    for (let i = first; i < end; i++) if (labels[i] >= 0) labels[i] = ranks[labels[i]];
  });
  const whole = total(weights);
  const colors = order.map((k) => ({
    rgb: found[k],
    hex: hexOf(found[k]),
    share: weights[k] / whole,
  }));
  return { colors, labels };
}
