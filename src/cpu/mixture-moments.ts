import { rowOf } from '../core/arrays.js';
import type { Block, Moments, MomentsJob } from '../core/passes.js';
import { expectation } from './mixture-expectation.js';

export function moments(block: Block, { gaussians, anchors }: MomentsJob): Moments {
  const { rows, columns, values, weights } = block;
  const { count, dense } = gaussians;
  const { responsibilities, logLikelihood } = expectation(block, gaussians);
  const size = dense ? columns * columns : columns;
  const sums = {
    weight: new Float64Array(count),
    deviation: new Float64Array(count * columns),
    scatter: new Float64Array(count * size),
  };
  const delta = new Float64Array(columns);
  for (let m = 0; m < count; m++) {
    const anchor = rowOf(anchors, m, columns);
    const deviation = rowOf(sums.deviation, m, columns);
    const scatter = rowOf(sums.scatter, m, size);
    let weight = 0;
    for (let i = 0; i < rows; i++) {
      const p = responsibilities[i * count + m] * weights[i];
      if (p === 0) continue;
      weight += p;
      for (let a = 0; a < columns; a++) {
        const gap = values[i * columns + a] - anchor[a];
        const weighted = p * gap;
        deviation[a] += weighted;
        if (dense) {
          delta[a] = gap;
          for (let b = 0; b <= a; b++) scatter[a * columns + b] += weighted * delta[b];
        } else {
          scatter[a] += weighted * gap;
        }
      }
    }
    sums.weight[m] = weight;
    if (dense) mirrorLower(scatter, columns);
  }
  return { ...sums, logLikelihood };
}

function mirrorLower(matrix: Float64Array, size: number): void {
  for (let a = 0; a < size; a++) {
    for (let b = 0; b < a; b++) matrix[b * size + a] = matrix[a * size + b];
  }
}
