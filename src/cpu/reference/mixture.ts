import { range, rowOf } from '../../core/arrays.js';
import type {
  Block,
  DivisionJob,
  ExpectedMoments,
  Gaussians,
  Likelihoods,
  Moments,
  MomentsJob,
} from '../../core/jobs.js';
import { nearestLabels } from './centers.js';
import { asMatrix, byColumns, deviationsFrom, flat, Matrix } from './matrices.js';

/** N×M: log(α·N(x)). */
export function basis(
  block: Block,
  { count, columns, dense, means, factors, offsets }: Gaussians,
): Matrix {
  const X = asMatrix(block.values, columns);
  return byColumns(count, (m) => {
    const deviations = deviationsFrom(X, means, m);
    const Z = dense
      ? deviations.mmul(asMatrix(rowOf(factors, m, columns ** 2), columns).transpose())
      : deviations.mulRowVector(Array.from(rowOf(factors, m, columns)));
    return Matrix.mul(Z, Z)
      .sum('row')
      .map((distance) => offsets[m] - Math.min(distance, 1e200) / 2);
  });
}

function expectation(
  block: Block,
  gaussians: Gaussians,
): { P: Matrix; peaks: number[]; logDensities: number[] } {
  const B = basis(block, gaussians);
  const peaks = B.max('row');
  const relative = B.subColumnVector(peaks).exp();
  const sums = relative.sum('row');
  const logs = sums.map((sum, i) => peaks[i] + Math.log(sum));
  return { P: relative.divColumnVector(sums), peaks, logDensities: logs };
}

function weightedSum({ weights }: Block, values: number[]): Float64Array {
  return Float64Array.of(Matrix.rowVector(values).dot(Matrix.rowVector(Array.from(weights))));
}

export function responsibilities(block: Block, gaussians: Gaussians): Float64Array {
  return flat(expectation(block, gaussians).P);
}

export function logDensities(block: Block, gaussians: Gaussians): Float64Array {
  return Float64Array.from(expectation(block, gaussians).logDensities);
}

export function likeliestLabels(block: Block, gaussians: Gaussians): Float64Array {
  const B = basis(block, gaussians);
  return Float64Array.from(range(block.rows), (i) => B.maxRowIndex(i)[1]);
}

export function likelihoods(block: Block, gaussians: Gaussians): Likelihoods {
  const step = expectation(block, gaussians);
  return {
    logLikelihood: weightedSum(block, step.logDensities),
    classified: weightedSum(block, step.peaks),
  };
}

export function moments(block: Block, { gaussians, anchors }: MomentsJob): ExpectedMoments {
  const { P, logDensities: logs } = expectation(block, gaussians);
  const logLikelihood = weightedSum(block, logs);
  return { ...momentsUnder(block, P, anchors, gaussians.dense), logLikelihood };
}

export function divisionMoments(block: Block, job: DivisionJob): Moments {
  const labels = Array.from(nearestLabels(block, job));
  const P = byColumns(job.count, (m) => labels.map((label) => Number(label === m)));
  return momentsUnder(block, P, job.anchors, job.dense);
}

function momentsUnder(
  block: Block,
  shares: Matrix,
  anchors: Float64Array,
  dense: boolean,
): Moments {
  const X = asMatrix(block.values, block.columns);
  const P = shares.mulColumnVector(Array.from(block.weights));
  const components = range(P.columns).map((m) => {
    const deviations = deviationsFrom(X, anchors, m);
    const weighted = deviations.clone().mulColumnVector(P.getColumn(m));
    const scatter = dense
      ? weighted.transpose().mmul(deviations).to1DArray()
      : Matrix.mul(weighted, deviations).sum('column');
    return { deviation: weighted.sum('column'), scatter };
  });
  return {
    weight: Float64Array.from(P.sum('column')),
    deviation: flat(new Matrix(components.map(({ deviation }) => deviation))),
    scatter: flat(new Matrix(components.map(({ scatter }) => scatter))),
  };
}
