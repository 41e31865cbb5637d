import type { Block, CenterStatistics, Centers } from '../core/passes.js';
import { whiten } from '../core/triangular.js';
import { type BestColumns, bestColumns } from './best-columns.js';

/** N×K. Four centres at a time share each read of the row, and their sums do not wait for each other. */
function squaredDistances(
  values: Float64Array,
  centers: Float64Array,
  columns: number,
): Float64Array {
  const rows = (values.length / columns) | 0;
  const count = (centers.length / columns) | 0;
  const matrix = new Float64Array(rows * count);
  const last = count - 1;
  for (let k = 0; k < count; k += 4) {
    // Past the last centre, the spare lanes repeat it.
    const k1 = Math.min(k + 1, last);
    const k2 = Math.min(k + 2, last);
    const k3 = Math.min(k + 3, last);
    const center0 = k * columns;
    const center1 = k1 * columns;
    const center2 = k2 * columns;
    const center3 = k3 * columns;
    for (let i = 0, row = 0; i < rows; i++, row += columns) {
      let sum0 = 0;
      let sum1 = 0;
      let sum2 = 0;
      let sum3 = 0;
      for (let d = 0; d < columns; d++) {
        // `| 0` spares overflow checks.
        const x = values[(row + d) | 0];
        const gap0 = x - centers[(center0 + d) | 0];
        const gap1 = x - centers[(center1 + d) | 0];
        const gap2 = x - centers[(center2 + d) | 0];
        const gap3 = x - centers[(center3 + d) | 0];
        sum0 += gap0 * gap0;
        sum1 += gap1 * gap1;
        sum2 += gap2 * gap2;
        sum3 += gap3 * gap3;
      }
      matrix[i * count + k] = sum0;
      matrix[i * count + k1] = sum1;
      matrix[i * count + k2] = sum2;
      matrix[i * count + k3] = sum3;
    }
  }
  return matrix;
}

function manhattanDistances(
  values: Float64Array,
  centers: Float64Array,
  columns: number,
): Float64Array {
  const matrix = new Float64Array((values.length / columns) * (centers.length / columns));
  for (let row = 0, at = 0; row < values.length; row += columns) {
    for (let center = 0; center < centers.length; center += columns) {
      let sum = 0;
      for (let d = 0; d < columns; d++) sum += Math.abs(values[row + d] - centers[center + d]);
      matrix[at++] = sum;
    }
  }
  return matrix;
}

/** N×K, in the job's metric. */
export function distances({ values }: Pick<Block, 'values'>, job: Centers): Float64Array {
  const { columns, centers, metric: { manhattan, scales, whitening } = {} } = job;
  const transformed = (points: Float64Array): Float64Array => {
    if (whitening) return whiten(points, whitening.factor, whitening.origin);
    if (!scales) return points;
    // Measured from a centre, so that scaling a large offset rounds nothing away.
    const scaled = new Float64Array(points.length);
    for (let row = 0; row < points.length; row += columns) {
      for (let d = 0; d < columns; d++)
        scaled[row + d] = (points[row + d] - centers[d]) * scales[d];
    }
    return scaled;
  };
  const measure = manhattan ? manhattanDistances : squaredDistances;
  return measure(transformed(values), transformed(centers), columns);
}

function nearest(block: Block, job: Centers): BestColumns {
  return bestColumns(distances(block, job), job.count, -1);
}

export function nearestLabels(block: Block, job: Centers): Float64Array {
  return nearest(block, job).labels;
}

/** N×2: each row's nearest centre, and its distance. */
export function nearestPairs(block: Block, job: Centers): Float64Array {
  const { labels, entries } = nearest(block, job);
  const pairs = new Float64Array(2 * block.rows);
  for (let i = 0; i < block.rows; i++) {
    pairs[2 * i] = labels[i];
    pairs[2 * i + 1] = entries[i];
  }
  return pairs;
}

export function lloydStatistics(block: Block, job: Centers): CenterStatistics {
  const { rows, columns, values, weights } = block;
  const { count, centers } = job;
  const { labels, entries } = nearest(block, job);
  const weight = new Float64Array(count);
  const deviation = new Float64Array(count * columns);
  let inertia = 0;
  for (let i = 0; i < rows; i++) {
    const k = labels[i] | 0;
    const rowWeight = weights[i];
    weight[k] += rowWeight;
    inertia += rowWeight * entries[i];
    for (let d = 0; d < columns; d++) {
      deviation[k * columns + d] +=
        rowWeight * (values[i * columns + d] - centers[k * columns + d]);
    }
  }
  return { weight, deviation, objective: Float64Array.of(inertia) };
}
