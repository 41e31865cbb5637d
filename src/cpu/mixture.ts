import { rowOf } from '../core/arrays.js';
import type { Block, Gaussians, Likelihoods, Moments, MomentsJob } from '../core/passes.js';
import { bestColumns } from './best-columns.js';
import { expOfNegative } from './exp.js';
import { Members } from './members.js';
import { computeBasis } from './mixture-basis.js';

/** Below e⁻⁶⁰ of the likeliest component's density, a responsibility counts as 0. */
const NEGLIGIBLE = -60;

interface Expectation extends Likelihoods {
  /** N×M. */
  readonly responsibilities: Float64Array;
  readonly logDensities: Float64Array;
}

function expectation(block: Block, gaussians: Gaussians): Expectation {
  const { count } = gaussians;
  const cells = computeBasis(block, gaussians);
  const winners = gaussians.hard ? bestColumns(cells, count, 1).labels : undefined;
  const densities = new Float64Array(block.rows);
  let logLikelihood = 0;
  let classified = 0;
  for (let i = 0; i < block.rows; i++) {
    const start = i * count;
    const end = start + count;
    let peak = cells[start];
    for (let at = start + 1; at < end; at++) if (cells[at] > peak) peak = cells[at];
    let sum = 0;
    for (let at = start; at < end; at++) {
      const relative = cells[at] - peak;
      cells[at] = relative > NEGLIGIBLE ? expOfNegative(relative) : 0;
      sum += cells[at];
    }
    const share = 1 / sum;
    for (let at = start; at < end; at++) cells[at] *= share;
    if (winners) cells.fill(0, start, end)[start + winners[i]] = 1;
    densities[i] = peak + Math.log(sum);
    logLikelihood += block.weights[i] * densities[i];
    classified += block.weights[i] * peak;
  }
  return {
    responsibilities: cells,
    logDensities: densities,
    logLikelihood: Float64Array.of(logLikelihood),
    classified: Float64Array.of(classified),
  };
}

export function responsibilities(block: Block, gaussians: Gaussians): Float64Array {
  return expectation(block, gaussians).responsibilities;
}

export function logDensities(block: Block, gaussians: Gaussians): Float64Array {
  return expectation(block, gaussians).logDensities;
}

export function likelihoods(block: Block, gaussians: Gaussians): Likelihoods {
  const { logLikelihood, classified } = expectation(block, gaussians);
  return { logLikelihood, classified };
}

export function likeliestLabels(block: Block, gaussians: Gaussians): Float64Array {
  const basis = computeBasis(block, gaussians);
  return bestColumns(basis, gaussians.count, 1).labels;
}

export function moments(block: Block, { gaussians, anchors }: MomentsJob): Moments {
  const { count, columns, dense } = gaussians;
  const step = expectation(block, gaussians);
  const members = new Members(block);
  const weight = new Float64Array(count);
  const deviation = new Float64Array(count * columns);
  const squares = new Float64Array(count * columns);
  const scatter = dense ? new Float64Array(count * columns * columns) : squares;
  for (let m = 0; m < count; m++) {
    const anchor = rowOf(anchors, m, columns);
    weight[m] = members.select(step.responsibilities, m);
    members.sumMoments(anchor, rowOf(deviation, m, columns), rowOf(squares, m, columns));
    if (dense) {
      const matrix = rowOf(scatter, m, columns * columns);
      members.sumProducts(anchor, matrix);
      for (let d = 0; d < columns; d++) matrix[d * columns + d] = squares[m * columns + d];
    }
  }
  return { weight, deviation, scatter, logLikelihood: step.logLikelihood };
}
