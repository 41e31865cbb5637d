import { columnOf } from '../../core/arrays.js';
import type { Block, CenterStatistics, Centers, ExactSums, ReassignJob } from '../../core/jobs.js';
import { whiten } from '../../core/triangular.js';
import { CenterSummer } from './moments.js';

/** N×K, in the job's metric. A distance over some of the columns, for gaps in others, is scaled up to all. */
export function distances(block: Pick<Block, 'values'>, job: Centers): Float64Array {
  const { columns, metric: { manhattan, scales, whitening } = {} } = job;
  const [values, centers] = [block.values, job.centers].map((points) =>
    whitening ? whiten(points, whitening.factor, whitening.origin) : points,
  );
  const matrix = new Float64Array((values.length / columns) * job.count);
  for (let row = 0, at = 0; row < values.length; row += columns) {
    for (let center = 0; center < centers.length; center += columns) {
      let sum = 0;
      let seen = columns;
      for (let d = 0; d < columns; d++) {
        const gap = (values[row + d] - centers[center + d]) * (scales ? scales[d] : 1);
        if (Number.isNaN(gap)) seen--;
        else sum += manhattan ? Math.abs(gap) : gap * gap;
      }
      matrix[at++] = seen === columns || seen === 0 ? sum : sum * (columns / seen);
    }
  }
  return matrix;
}

/** N×2: the place of each row's smallest entry, the first of equals, and that entry. */
export function smallestOfRows(matrix: Float64Array, count: number): Float64Array {
  const pairs = new Float64Array((2 * matrix.length) / count);
  for (let row = 0, at = 0; row < matrix.length; row += count) {
    let label = 0;
    for (let k = 1; k < count; k++) if (matrix[row + k] < matrix[row + label]) label = k;
    pairs[at++] = label;
    pairs[at++] = matrix[row + label];
  }
  return pairs;
}

/** N×2: each row's nearest centre, and its distance. */
export function nearestPairs(block: Block, job: Centers): Float64Array {
  return smallestOfRows(distances(block, job), job.count);
}

export function nearestLabels(block: Block, job: Centers): Float64Array {
  return columnOf(nearestPairs(block, job), 0, 2);
}

export function reassigned(block: Block, job: ReassignJob): ExactSums {
  const { count, columns, before, rounders } = job;
  const oldLabels = before && nearestLabels(block, { ...job, centers: before });
  const width = columns + 1;
  const coarse = new Float64Array(count * width);
  const fine = new Float64Array(count * width);
  const add = (i: number, k: number, sign: number): void => {
    for (let d = 0; d < width; d++) {
      const term = block.weights[i] * (d < columns ? block.values[i * columns + d] : 1);
      const part = term + rounders[d] - rounders[d];
      coarse[k * width + d] += sign * part;
      fine[k * width + d] += sign * (term - part + rounders[width + d] - rounders[width + d]);
    }
  };
  nearestLabels(block, job).forEach((label, i) => {
    if (label === oldLabels?.[i]) return;
    add(i, label, 1);
    if (oldLabels) add(i, oldLabels[i], -1);
  });
  return { coarse, fine };
}

function observedShare({ columns, values }: Block, row: number): number {
  let seen = 0;
  for (let at = row * columns; at < (row + 1) * columns; at++)
    if (!Number.isNaN(values[at])) seen++;
  return seen / columns;
}

export function lloydStatistics(block: Block, job: Centers): CenterStatistics {
  const { rows, weights } = block;
  const pairs = nearestPairs(block, job);
  const summer = new CenterSummer(block, job.centers);
  let inertia = 0;
  for (let i = 0; i < rows; i++) {
    summer.add(i, pairs[2 * i], weights[i]);
    // What the iteration lowers is the sum over the observed cells.
    inertia += weights[i] * pairs[2 * i + 1] * (job.countsGaps ? observedShare(block, i) : 1);
  }
  return { ...summer.sumsFor(job), objective: Float64Array.of(inertia) };
}
