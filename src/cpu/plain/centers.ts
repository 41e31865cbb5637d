import type { Block, CenterStatistics, Centers } from '../../core/jobs.js';
import { whiten } from '../../core/triangular.js';
import { type NearestCenters, smallestOfRows } from './nearest.js';
import { hasThreeColumnsAtMost, nearestInThreeColumns } from './three-columns.js';

/**
 * N×K. Two rows meet four centres at a time, which share each read and whose sums do not wait for each
 * other. Past the last row or centre, the spare lanes repeat it. `| 0` spares overflow checks.
 */
function squaredDistances(
  values: Float64Array,
  centers: Float64Array,
  columns: number,
): Float64Array {
  const rows = (values.length / columns) | 0;
  const count = (centers.length / columns) | 0;
  const matrix = new Float64Array(rows * count);
  const group = new Float64Array(4 * columns);
  for (let k = 0; k < count; k += 4) {
    const k1 = Math.min(k + 1, count - 1);
    const k2 = Math.min(k + 2, count - 1);
    const k3 = Math.min(k + 3, count - 1);
    for (let at = 0; at < group.length; at++) {
      group[at] = centers[Math.min(k + (at % 4), count - 1) * columns + (at >> 2)];
    }
    for (let a = 0; a < rows; a += 2) {
      const b = Math.min(a + 1, rows - 1);
      const rowA = a * columns;
      const rowB = b * columns;
      let a0 = 0;
      let a1 = 0;
      let a2 = 0;
      let a3 = 0;
      let b0 = 0;
      let b1 = 0;
      let b2 = 0;
      let b3 = 0;
      for (let d = 0; d < columns; d++) {
        const x = values[(rowA + d) | 0];
        const y = values[(rowB + d) | 0];
        const center0 = group[d << 2];
        a0 += square(x - center0);
        b0 += square(y - center0);
        const center1 = group[(d << 2) | 1];
        a1 += square(x - center1);
        b1 += square(y - center1);
        const center2 = group[(d << 2) | 2];
        a2 += square(x - center2);
        b2 += square(y - center2);
        const center3 = group[(d << 2) | 3];
        a3 += square(x - center3);
        b3 += square(y - center3);
      }
      matrix[a * count + k] = a0;
      matrix[a * count + k1] = a1;
      matrix[a * count + k2] = a2;
      matrix[a * count + k3] = a3;
      matrix[b * count + k] = b0;
      matrix[b * count + k1] = b1;
      matrix[b * count + k2] = b2;
      matrix[b * count + k3] = b3;
    }
  }
  return matrix;
}

function square(value: number): number {
  return value * value;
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

function nearest(block: Block, job: Centers): NearestCenters {
  const { manhattan, scales, whitening } = job.metric ?? {};
  const isEuclidean = !manhattan && !scales && !whitening;
  if (isEuclidean && hasThreeColumnsAtMost(block.columns))
    return nearestInThreeColumns(block, job.centers);
  return smallestOfRows(distances(block, job), job.count);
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
