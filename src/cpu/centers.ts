import type { Block, CenterStatistics, Centers } from '../core/passes.js';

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
    for (let i = 0; i < rows; i++) {
      let sum0 = 0;
      let sum1 = 0;
      let sum2 = 0;
      let sum3 = 0;
      for (let d = 0; d < columns; d++) {
        const x = values[i * columns + d];
        const gap0 = x - centers[k * columns + d];
        const gap1 = x - centers[k1 * columns + d];
        const gap2 = x - centers[k2 * columns + d];
        const gap3 = x - centers[k3 * columns + d];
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

function nearest(block: Block, job: Centers): { labels: Float64Array; distances: Float64Array } {
  const { count } = job;
  const matrix = squaredDistances(block, job);
  const labels = new Float64Array(block.rows);
  const distances = new Float64Array(block.rows);
  for (let i = 0; i < block.rows; i++) {
    let label = 0;
    let least = matrix[i * count];
    for (let k = 1; k < count; k++) {
      if (matrix[i * count + k] < least) {
        least = matrix[i * count + k];
        label = k;
      }
    }
    labels[i] = label;
    distances[i] = least;
  }
  return { labels, distances };
}

export function nearestLabels(block: Block, job: Centers): Float64Array {
  return nearest(block, job).labels;
}

export function nearestDistances(block: Block, job: Centers): Float64Array {
  return nearest(block, job).distances;
}

export function lloydStatistics(block: Block, job: Centers): CenterStatistics {
  const { rows, columns, values, weights } = block;
  const { count, centers } = job;
  const { labels, distances } = nearest(block, job);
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
