// A job is what every contender is given: an algorithm, data, a start and a number of iterations.
import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { flatBlobs } from '../../test/support/data.js';
import { SMOKE } from './settings.js';

const TITLES = {
  diag: 'diagonal mixture',
  full: 'full mixture',
  bayesian: 'Bayesian full mixture',
  kMeans: 'k-means',
  cMeans: 'c-means',
  meanShift: 'Gaussian mean shift',
  flatShift: 'flat mean shift',
  wholeFit: 'diagonal mixture from the default start',
  wholeKMeans: 'k-means from the default start',
  wholeCosine: 'cosine k-means from the default start',
};

export const count = (n) => n.toLocaleString('en-US');

/** By default the groups overlap, so that every row counts towards every component. */
export function blobs(rows, columns, groups, gap = 0.5) {
  const { data, centers } = flatBlobs({ rows, columns, groups, gap });
  const name = [count(rows), columns, groups].join(' × ');
  return { name, rows, columns, values: data.data, start: centers };
}

/** One cloud of noise, so that no row is far from any cluster. The start is its first rows. */
export function cloud(rows, columns, clusters) {
  const data = blobs(rows, columns, clusters, 0);
  return { ...data, start: nestedRows({ ...data, rows: clusters }) };
}

/** Points for mean shift, which needs no start. */
export function points(rows) {
  return { ...blobs(rows, 2, 5, 4), name: `${count(rows)} points` };
}

/** A photograph's colours, in units that suit a start with unit covariances. */
export function photograph(groups) {
  const { data, channels } = decode(readFileSync('samples/coffee.png'));
  const stride = SMOKE ? 100 : 1;
  const rows = data.length / channels / stride;
  const pixel = (row) => [0, 1, 2].map((d) => data[row * stride * channels + d] / 32);
  const values = new Float32Array(rows * 3);
  for (let row = 0; row < rows; row++) values.set(pixel(row), row * 3);
  const start = Array.from({ length: groups }, (_, k) =>
    pixel(Math.floor(((k + 0.37) * rows) / groups)),
  );
  return { name: `${count(rows)} pixels × 3 × ${groups}`, rows, columns: 3, values, start };
}

/** Mean shift and default starts are timed as whole fits, and the rest by the iteration. */
export function jobOf(algorithm, data, iterations) {
  const whole = ['meanShift', 'flatShift'].includes(algorithm) || algorithm.startsWith('whole');
  const fit = iterations ? `a fit of ${iterations}` : 'a default fit';
  const unit = whole ? fit : 'an iteration';
  const work = `${TITLES[algorithm]}, ${data.name}, ${unit}`;
  return { ...data, algorithm, iterations, whole, work };
}

export function nestedRows({ rows, columns, values }) {
  return Array.from({ length: rows }, (_, i) =>
    Array.from(values.subarray(i * columns, (i + 1) * columns)),
  );
}
