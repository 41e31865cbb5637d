import { readFileSync } from 'node:fs';
import { Matrix } from 'ml-matrix';
import { Random } from '../../src/core/random.js';

const read = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');

export const MCLUST = JSON.parse(read('family/mclust.json')).tables;
export const BAYESIAN_CASES = JSON.parse(read('family/bayesian.json')).cases;

export const tableOf = (name) =>
  read(`cases/data/${name}.csv`)
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',').map(Number));

/** Component m's covariance as a matrix, whatever the type. */
export function matrixOf({ covariances, means }, type, m) {
  if (/^(spherical|.II)$/.test(type)) return Matrix.eye(means[0].length).mul(covariances[m]);
  if (/^(diag|..I)$/.test(type)) return Matrix.diag(covariances[m]);
  return new Matrix(/^(tied|EEE)$/.test(type) ? covariances : covariances[m]);
}

/** Two round groups, at (0, 0) and (8, 0), and after them `noise` rows that lie evenly within ±`reach`. */
export function amongNoise({ rows = 900, noise = 100, reach = 50, columns = 2, seed = 1 } = {}) {
  const random = new Random(seed);
  const row = (cell) => Array.from({ length: columns }, (_, d) => cell(d));
  return Array.from({ length: rows + noise }, (_, i) =>
    i < rows
      ? row((d) => random.normal() + (d === 0 ? 8 * (i % 2) : 0))
      : row(() => reach * (2 * random.uniform() - 1)),
  );
}
