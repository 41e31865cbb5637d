// The shapes on which an iteration is compared with PyTorch's.
import { Random } from '../../src/core/random.js';
import { blobs, jobOf } from './jobs.js';
import { SMOKE, scaled } from './settings.js';

/** Algorithm, rows, columns and clusters. */
export const GRID = [
  ['diag', 1_000_000, 32, 32],
  ['diag', 200_000, 128, 256],
  ['diag', 500_000, 39, 61],
  ['full', 1_000_000, 16, 16],
  ['full', 1_000_000, 3, 8],
  ['full', 100_000, 64, 16],
  ['kMeans', 1_000_000, 32, 32],
  ['kMeans', 2_000_000, 3, 256],
  ['kMeans', 500_000, 128, 256],
  ['kMeans', 204_800, 768, 1024],
  ['cMeans', 1_000_000, 32, 32],
];

/**
 * Two shapes for each algorithm, with 2 to 1,536 columns (for full covariances, to 128) and 2 to
 * 1,024 clusters, evenly in the logarithm. The rows are as many as the grid's sizes allow.
 */
export function randomShapes(seed) {
  const random = new Random(seed);
  const between = (least, most) => Math.round(least * (most / least) ** random.uniform());
  return ['diag', 'full', 'kMeans', 'cMeans'].flatMap((algorithm) =>
    [0, 1].map(() => {
      const isFull = algorithm === 'full';
      const [columns, clusters] = [between(2, isFull ? 128 : 1536), between(2, 1024)];
      // PyTorch keeps N×K×D floats for full covariances, and N×K for the others.
      const widest = Math.max(columns, isFull ? (clusters * columns) / 4 : clusters);
      const rows = Math.round(Math.min(2e8 / widest, 2e6) * (0.5 + random.uniform() / 2));
      // Each cluster needs enough rows for its covariance.
      return [algorithm, Math.max(rows, isFull ? 4 * clusters * columns : 0), columns, clusters];
    }),
  );
}

/** Unit noise about random centres, which overlap. The start is random rows, so some groups get two centres, and some none. */
export function gridJob([algorithm, allRows, allColumns, allClusters]) {
  const [columns, clusters] = [allColumns, allClusters].map((size) =>
    SMOKE ? Math.min(size, 5) : size,
  );
  const data = blobs(scaled(allRows), columns, clusters);
  const random = new Random(1);
  const chosen = new Set();
  while (chosen.size < clusters) chosen.add(Math.floor(data.rows * random.uniform()));
  const start = Array.from(chosen, (row) =>
    Array.from(data.values.subarray(row * columns, (row + 1) * columns)),
  );
  return jobOf(algorithm, { ...data, start }, SMOKE ? 3 : 50);
}
