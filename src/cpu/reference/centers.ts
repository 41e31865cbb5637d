import { Matrix } from 'ml-matrix';
import { range } from '../../core/arrays.js';
import type { Block, CenterStatistics, Centers } from '../../core/passes.js';
import { asMatrix, byColumns, deviationsFrom, flat } from './matrices.js';

function distanceMatrix(block: Block, { count, columns, centers }: Centers): Matrix {
  const X = asMatrix(block.values, columns);
  return byColumns(count, (k) => {
    const deviations = deviationsFrom(X, centers, k);
    return Matrix.mul(deviations, deviations).sum('row');
  });
}

export function squaredDistances(block: Block, job: Centers): Float64Array {
  return flat(distanceMatrix(block, job));
}

export function nearestDistances(block: Block, job: Centers): Float64Array {
  return Float64Array.from(distanceMatrix(block, job).min('row'));
}

export function nearestLabels(block: Block, job: Centers): Float64Array {
  const distances = distanceMatrix(block, job);
  return Float64Array.from(range(block.rows), (i) => distances.minRowIndex(i)[1]);
}

export function lloydStatistics(block: Block, job: Centers): CenterStatistics {
  const { count, columns, centers } = job;
  const X = asMatrix(block.values, columns);
  const labels = nearestLabels(block, job);
  const P = byColumns(count, (k) => Array.from(block.weights, (w, i) => (labels[i] === k ? w : 0)));
  const deviation = byColumns(count, (k) =>
    deviationsFrom(X, centers, k).mulColumnVector(P.getColumn(k)).sum('column'),
  );
  return {
    weight: Float64Array.from(P.sum('column')),
    deviation: flat(deviation.transpose()),
    objective: Float64Array.of(distanceMatrix(block, job).mul(P).sum()),
  };
}
