// How long a 'cpu' fit holds up a page in Chromium, with workers and on the page's thread alone.
import { availableParallelism } from 'node:os';
import { useChromium } from '../test/browser/browsers.js';
import { visit } from '../test/browser/visit.js';
import { record } from './harness.js';
import { count } from './support/jobs.js';
import { scaled } from './support/settings.js';

const FITS = {
  'k-means': { name: 'KMeans' },
  'full mixture': { name: 'GaussianMixture' },
  'diagonal mixture': { name: 'GaussianMixture', options: { covarianceType: 'diag' } },
  'c-means': { name: 'FuzzyCMeans' },
};

function noteOn(tasks) {
  const longest = Math.max(0, ...tasks.map(({ duration }) => duration));
  return longest ? `the longest task takes ${longest} ms` : 'no task takes 50 ms';
}

describe('a page', () => {
  const browser = useChromium();
  const [rows, columns] = [scaled(1_000_000), 16];

  for (const [title, { name, options }] of Object.entries(FITS)) {
    for (const cores of new Set([availableParallelism(), 1])) {
      const on = cores > 1 ? `${cores} workers` : "the page's thread";
      it(`${title} on ${on}`, async () => {
        const input = { name, options: { maxIter: 10, tol: 0, ...options }, rows, columns, cores };
        const { ms, tasks } = await visit(browser, 'longTasks', input);
        record({
          work: `${title}, ${count(rows)} × ${columns} × 8, a whole fit`,
          on,
          ms,
          note: noteOn(tasks),
        });
      });
    }
  }

  for (const nColors of [8, 256]) {
    it(`a palette of ${nColors} colours`, async () => {
      const pixels = scaled(12e6);
      const { ms, tasks } = await visit(browser, 'paletteOfNoise', { pixels, nColors });
      const work = `palette, ${count(pixels)} pixels of noise in ${nColors} colours`;
      record({ work, on: "the page's thread", ms, note: noteOn(tasks) });
    });
  }
});
