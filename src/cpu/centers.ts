import type { Block, CenterStatistics, Centers } from '../core/passes.js';
import { type BestColumns, bestColumns } from './best-columns.js';

/** N×K. Four centres at a time share each read of the row, and their sums do not wait for each other. */
export function squaredDistances({ rows, columns, values }: Block, job: Centers): Float64Array {
  const { count, centers } = job;
  const distances = new Float64Array(rows * count);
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
      distances[i * count + k] = sum0;
      distances[i * count + k1] = sum1;
      distances[i * count + k2] = sum2;
      distances[i * count + k3] = sum3;
    }
  }
  return distances;
}

function nearest(block: Block, job: Centers): BestColumns {
  return bestColumns(squaredDistances(block, job), job.count, -1);
}

export function nearestLabels(block: Block, job: Centers): Float64Array {
  return nearest(block, job).labels;
}

export function nearestDistances(block: Block, job: Centers): Float64Array {
  return nearest(block, job).entries;
}

export function lloydStatistics(block: Block, job: Centers): CenterStatistics {
  const { rows, columns, values, weights } = block;
  const { count, centers } = job;
  const { labels, entries: distances } = nearest(block, job);
  const weight = new Float64Array(count);
  const deviation = new Float64Array(count * columns);
  let inertia = 0;
  for (let i = 0; i < rows; i++) {
    const k = labels[i] | 0;
    const rowWeight = weights[i];
    weight[k] += rowWeight;
    inertia += rowWeight * distances[i];
    for (let d = 0; d < columns; d++) {
      deviation[k * columns + d] +=
        rowWeight * (values[i * columns + d] - centers[k * columns + d]);
    }
  }
  return { weight, deviation, objective: Float64Array.of(inertia) };
}
