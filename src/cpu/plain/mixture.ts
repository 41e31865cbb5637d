import { columnOf, dot } from '../../core/arrays.js';
import type {
  Block,
  DivisionJob,
  ExpectedMoments,
  Gaussians,
  Likelihoods,
  Moments,
  MomentsJob,
} from '../../core/jobs.js';
import { nearestLabels, smallestOfRows } from './centers.js';
import { Completion } from './completion.js';
import { MomentSummer } from './moments.js';

/** Infinities would become NaN further on. */
const FARTHEST = 1e200;

/** A density this far below its row's largest, in logarithms, counts as 0. */
const NEGLIGIBLE = -60;

/** N×M: −log(α·N(x)), over the observed cells. */
function costs({ rows, columns, values }: Block, gaussians: Gaussians): Float64Array {
  const { count, dense, means, factors, offsets, numeric = columns } = gaussians;
  const matrix = new Float64Array(rows * count);
  const gaps = new Float64Array(columns);
  const completion = new Completion(gaussians);
  const { row } = completion;
  for (let i = 0; i < rows; i++) {
    completion.load(values, i);
    for (let m = 0; m < count; m++) {
      const offset = offsets[m] + completion.complete(m);
      let distance = 0;
      for (let j = 0, own = m * columns; j < columns; j++, own++) {
        gaps[j] = row[j] - means[own];
        let z = 0;
        if (!dense) z = factors[own] * gaps[j];
        else if (j >= numeric) z = factors[own * columns + j] * gaps[j];
        else for (let d = 0; d <= j; d++) z += factors[own * columns + d] * gaps[d];
        distance += z * z;
      }
      matrix[i * count + m] = 0.5 * (distance < FARTHEST ? distance : FARTHEST) - offset;
    }
  }
  return matrix;
}

interface RowExpectation {
  /** N×M. */
  readonly shares: Float64Array;
  /** Each row's largest log(α·N(x)). */
  readonly peaks: Float64Array;
  readonly logs: Float64Array;
}

function expectation(block: Block, gaussians: Gaussians): RowExpectation {
  const { count } = gaussians;
  const shares = costs(block, gaussians);
  const peaks = columnOf(smallestOfRows(shares, count), 1, 2).map((cost) => -cost);
  const logs = peaks.map((peak, i) => {
    let sum = 0;
    for (let at = i * count; at < (i + 1) * count; at++) {
      const relative = -shares[at] - peak;
      shares[at] = relative > NEGLIGIBLE ? Math.exp(relative) : 0;
      sum += shares[at];
    }
    for (let at = i * count; at < (i + 1) * count; at++) shares[at] /= sum;
    return peak + Math.log(sum);
  });
  return { shares, peaks, logs };
}

export function responsibilities(block: Block, gaussians: Gaussians): Float64Array {
  return expectation(block, gaussians).shares;
}

export function logDensities(block: Block, gaussians: Gaussians): Float64Array {
  return expectation(block, gaussians).logs;
}

export function likelihoods(block: Block, gaussians: Gaussians): Likelihoods {
  const { peaks, logs } = expectation(block, gaussians);
  return {
    logLikelihood: Float64Array.of(dot(block.weights, logs)),
    classified: Float64Array.of(dot(block.weights, peaks)),
  };
}

export function likeliestLabels(block: Block, gaussians: Gaussians): Float64Array {
  return columnOf(smallestOfRows(costs(block, gaussians), gaussians.count), 0, 2);
}

export function moments(block: Block, { gaussians, anchors }: MomentsJob): ExpectedMoments {
  const { rows, columns, values, weights } = block;
  const { shares, logs } = expectation(block, gaussians);
  const completion = new Completion(gaussians);
  const summer = new MomentSummer(
    { columns, values: completion.row },
    anchors,
    gaussians.dense,
    gaussians.numeric,
  );
  for (let i = 0, at = 0; i < rows; i++) {
    completion.load(values, i);
    for (let m = 0; m < gaussians.count; m++, at++) {
      if (shares[at] === 0) continue;
      completion.complete(m);
      summer.add(0, m, weights[i] * shares[at]);
      completion.addCovariance(summer.scatter, m, weights[i] * shares[at]);
    }
  }
  return { ...summer.moments(), logLikelihood: Float64Array.of(dot(weights, logs)) };
}

export function divisionMoments(block: Block, job: DivisionJob): Moments {
  const summer = new MomentSummer(block, job.anchors, job.dense);
  nearestLabels(block, job).forEach((label, i) => {
    summer.add(i, label, block.weights[i]);
  });
  return summer.moments();
}
