import { range, toRows } from '../../core/arrays.js';
import type {
  Block,
  CenterStatistics,
  CenterSums,
  Centers,
  ExactSums,
  FuzzyJob,
  FuzzyStatistics,
  ReassignJob,
  ShiftJob,
} from '../../core/jobs.js';
import { asMatrix, byColumns, deviationsFrom, flat, Matrix, mapEntries } from './matrices.js';

function distanceMatrix(block: Block, { count, columns, centers, metric = {} }: Centers): Matrix {
  const X = asMatrix(block.values, columns);
  return byColumns(count, (k) => {
    let gaps = deviationsFrom(X, centers, k);
    if (metric.scales) gaps = gaps.mulRowVector(Array.from(metric.scales));
    if (metric.whitening) gaps = gaps.mmul(asMatrix(metric.whitening.factor, columns).transpose());
    return (metric.manhattan ? gaps.abs() : gaps.mul(gaps)).sum('row');
  });
}

/** The sums of the rows under the N×K `shares`, which this multiplies by the rows' weights. */
function centerSums(
  block: Block,
  shares: Matrix,
  { count, columns, centers }: Centers,
): CenterSums {
  const X = asMatrix(block.values, columns);
  const P = shares.mulColumnVector(Array.from(block.weights));
  const deviation = range(count).map((k) =>
    deviationsFrom(X, centers, k).mulColumnVector(P.getColumn(k)).sum('column'),
  );
  return { weight: Float64Array.from(P.sum('column')), deviation: flat(new Matrix(deviation)) };
}

export function distances(block: Block, job: Centers): Float64Array {
  return flat(distanceMatrix(block, job));
}

export function nearestLabels(block: Block, job: Centers): Float64Array {
  const matrix = distanceMatrix(block, job);
  return Float64Array.from(range(block.rows), (i) => matrix.minRowIndex(i)[1]);
}

export function nearestPairs(block: Block, job: Centers): Float64Array {
  const columns = [Array.from(nearestLabels(block, job)), distanceMatrix(block, job).min('row')];
  return flat(new Matrix(columns).transpose());
}

export function nearestFew(block: Block, job: Centers & { readonly amount: number }): Float64Array {
  const rows = distanceMatrix(block, job)
    .to2DArray()
    .map((row) => {
      const order = range(job.count).sort((a, b) => row[a] - row[b] || a - b);
      const nearest = order.slice(0, job.amount);
      return nearest.concat(nearest.map((k) => row[k]));
    });
  return flat(new Matrix(rows));
}

export function lloydStatistics(block: Block, job: Centers): CenterStatistics {
  const labels = nearestLabels(block, job);
  const matrix = distanceMatrix(block, job);
  const P = mapEntries(matrix, (_, i, k) => (labels[i] === k ? 1 : 0));
  const sums = centerSums(block, P, job);
  return { ...sums, objective: Float64Array.of(matrix.mul(P).sum()) };
}

export function reassigned(block: Block, job: ReassignJob): ExactSums {
  const { columns, before, rounders } = job;
  const labels = nearestLabels(block, job);
  const oldLabels = before && nearestLabels(block, { ...job, centers: before });
  const moves = byColumns(job.count, (k) =>
    Array.from(labels, (label, i) => Number(label === k) - Number(oldLabels?.[i] === k)),
  ).transpose();
  const terms = asMatrix(block.values, columns)
    .addColumn(range(block.rows).map(() => 1))
    .mulColumnVector(Array.from(block.weights));
  const [coarseRounders, fineRounders] = toRows(rounders, columns + 1);
  const coarse = terms.clone().addRowVector(coarseRounders).subRowVector(coarseRounders);
  const fine = terms.sub(coarse).addRowVector(fineRounders).subRowVector(fineRounders);
  return { coarse: flat(moves.mmul(coarse)), fine: flat(moves.mmul(fine)) };
}

function membershipMatrix(block: Block, job: FuzzyJob): Matrix {
  const matrix = distanceMatrix(block, job);
  const least = matrix.min('row');
  const U = mapEntries(matrix, (distance, i) =>
    distance > least[i] ? (least[i] / distance) ** (1 / (job.fuzziness - 1)) : 1,
  );
  return U.divColumnVector(U.sum('row'));
}

export function memberships(block: Block, job: FuzzyJob): Float64Array {
  return flat(membershipMatrix(block, job));
}

export function fuzzyStatistics(block: Block, job: FuzzyJob): FuzzyStatistics {
  const U = membershipMatrix(block, job);
  const P = Matrix.pow(U, job.fuzziness);
  const sums = centerSums(block, P, job);
  return {
    ...sums,
    objective: Float64Array.of(distanceMatrix(block, job).mul(P).sum()),
    crispness: Float64Array.of(U.mul(U).mulColumnVector(Array.from(block.weights)).sum()),
  };
}

export function shiftSums(block: Block, job: ShiftJob): CenterSums {
  const squared = distanceMatrix(block, job).div(job.bandwidth ** 2);
  const P = job.flat
    ? mapEntries(squared, (value) => (value <= 1 ? 1 : 0))
    : squared.mul(-0.5).exp();
  return centerSums(block, P, job);
}
