import { concatenate, total } from '../../core/arrays.js';
import type { Gaussians } from '../../core/jobs.js';
import { floats, noJob } from '../../core/message-schemas.js';
import { symmetric } from '../../core/triangular.js';
import { inSlices } from '../../data/grid.js';
import { logStretch, type Scaling } from '../../data/scaling.js';
import type { Query, Rows } from '../../sources/rows.js';

// Banfield and Raftery, "Model-based Gaussian and non-Gaussian clustering" (1993): one more component
// has the same density everywhere, so that outliers need not stretch a Gaussian.

/** The noise's density is one over the volume of a box in the numeric columns. */
export interface Box<Numbers = Float64Array> {
  readonly center: Numbers;
  readonly widths: Numbers;
}

export interface Noise extends Box {
  readonly weight: number;
}

/** A Gaussian is as high as the uniform density on an interval of this many standard deviations. */
export const ROOT_TAU = Math.sqrt(2 * Math.PI);

/** A Gaussian this many times as wide as the box is flat wherever rows can be. */
const FLATNESS = 1e20;

/** The passes take the noise for a last Gaussian, flat and lifted to the noise's density. */
export function withFlatGaussian(others: Gaussians, { weight, center, widths }: Noise): Gaussians {
  const { count, columns, dense, means, factors, offsets } = others;
  const diagonal = widths.map((width) => ROOT_TAU / (FLATNESS * width));
  const factor = dense ? symmetric(columns, (a, b) => (a === b ? diagonal[a] : 0)) : diagonal;
  const offset = Math.log(weight) - total(widths.map(Math.log));
  return {
    ...others,
    count: count + 1,
    means: concatenate([means, center]),
    factors: concatenate([factors, factor]),
    offsets: concatenate([offsets, Float64Array.of(offset)]),
    lastGapOffset: -Math.log(FLATNESS),
  };
}

/** Each column's least value, negated, and then each one's greatest, among the rows that have weight. */
export const extentQuery: Query<undefined, Float64Array> = {
  name: 'extent',
  jobSchema: noJob,
  answerSchema: (_, { columns }) => floats(2 * columns, (value) => value < Infinity),
  async answer({ table, task }) {
    const { columns, values, weights } = table;
    const extent = new Float64Array(2 * columns).fill(-Infinity);
    await inSlices(table, task, (first, end) => {
      for (let i = first; i < end; i++) {
        for (let d = 0; d < columns && weights[i] > 0; d++) {
          const value = values[i * columns + d];
          if (-value > extent[d]) extent[d] = -value;
          if (value > extent[columns + d]) extent[columns + d] = value;
        }
      }
    });
    return extent;
  },
};

/** The bounding box of the first `columns`, grown or shrunk to any `density` in the data's units. */
export async function boundingBox(
  data: Rows,
  columns: number,
  { regCovar, density }: { regCovar: number; density?: number },
  scaling?: Scaling,
): Promise<Box> {
  const all = data.summary.columns;
  let extent = new Float64Array(2 * all).fill(-Infinity);
  await data.ask(
    extentQuery,
    () => undefined,
    (own) => {
      extent = extent.map((most, at) => Math.max(most, own[at]));
    },
  );
  const tops = extent.slice(all, all + columns);
  // A constant column then favours neither the noise nor the Gaussians, whose variance is at least 1e-24.
  const least = ROOT_TAU * Math.sqrt(regCovar);
  const widths = tops.map((top, d) => Math.max(top + extent[d], least) || ROOT_TAU * 1e-12);
  const excess = density
    ? Math.log(density) + logStretch(scaling) + total(widths.map(Math.log))
    : 0;
  return {
    center: tops.map((top, d) => (top - extent[d]) / 2 || 0),
    widths: widths.map((width) => width / Math.exp(excess / columns)),
  };
}
