import { rowOf } from '../../core/arrays.js';
import type { Block, Gaussians, Likelihoods, Moments, MomentsJob } from '../../core/passes.js';
import { expOfNegative, expTable } from './exp.js';
import { Members } from './members.js';
import { computeBasis } from './mixture-basis.js';
import { isNarrow, narrowMoments } from './narrow.js';

/** A responsibility is a row's cell over its total. */
interface Expectation extends Likelihoods {
  /** M×N: the densities, relative to each row's largest. */
  readonly cells: Float64Array;
  readonly totals: Float64Array;
  readonly logDensities: Float64Array;
}

/** Turns one component's log densities into relative ones, and adds those to `totals`. */
function exponentiate(cells: Float64Array, peaks: Float64Array, totals: Float64Array): void {
  const NEGLIGIBLE = -60;
  const table = expTable();
  for (let i = 0; i < cells.length; i++) {
    const relative = cells[i] - peaks[i];
    const density = relative > NEGLIGIBLE ? expOfNegative(relative, table) : 0;
    cells[i] = density;
    totals[i] += density;
  }
}

function expectation(block: Block, gaussians: Gaussians): Expectation {
  const { rows, weights } = block;
  const { cells, peaks, labels } = computeBasis(block, gaussians);
  const totals = new Float64Array(rows);
  for (let m = 0; m < gaussians.count; m++) exponentiate(rowOf(cells, m, rows), peaks, totals);
  const densities = new Float64Array(rows);
  let logLikelihood = 0;
  let classified = 0;
  for (let i = 0; i < rows; i++) {
    densities[i] = peaks[i] + Math.log(totals[i]);
    logLikelihood += weights[i] * densities[i];
    classified += weights[i] * peaks[i];
  }
  if (gaussians.hard) {
    cells.fill(0);
    for (let i = 0; i < rows; i++) cells[labels[i] * rows + i] = totals[i] = 1;
  }
  return {
    cells,
    totals,
    logDensities: densities,
    logLikelihood: Float64Array.of(logLikelihood),
    classified: Float64Array.of(classified),
  };
}

/** N×M. */
export function responsibilities(block: Block, gaussians: Gaussians): Float64Array {
  const { rows } = block;
  const { cells, totals } = expectation(block, gaussians);
  const shares = new Float64Array(cells.length);
  for (let i = 0, at = 0; i < rows; i++) {
    for (let m = 0; m < gaussians.count; m++) shares[at++] = cells[m * rows + i] / totals[i];
  }
  return shares;
}

export function logDensities(block: Block, gaussians: Gaussians): Float64Array {
  return expectation(block, gaussians).logDensities;
}

export function likelihoods(block: Block, gaussians: Gaussians): Likelihoods {
  const { logLikelihood, classified } = expectation(block, gaussians);
  return { logLikelihood, classified };
}

export function likeliestLabels(block: Block, gaussians: Gaussians): Float64Array {
  return computeBasis(block, gaussians).labels;
}

export function moments(block: Block, { gaussians, anchors }: MomentsJob): Moments {
  const { rows, weights } = block;
  const { count, columns, dense } = gaussians;
  const { cells, totals: scales, logLikelihood } = expectation(block, gaussians);
  for (let i = 0; i < rows; i++) scales[i] = weights[i] / scales[i];
  const members = new Members(block);
  const size = dense ? columns * columns : columns;
  const weight = new Float64Array(count);
  const deviation = new Float64Array(count * columns);
  const scatter = new Float64Array(count * size);
  for (let m = 0; m < count; m++) {
    const [shares, anchor] = [rowOf(cells, m, rows), rowOf(anchors, m, columns)];
    const own = { deviation: rowOf(deviation, m, columns), scatter: rowOf(scatter, m, size) };
    if (dense && isNarrow(columns)) {
      weight[m] = narrowMoments(block, shares, scales, anchor, own);
      continue;
    }
    weight[m] = members.select(shares, scales);
    members.sumMoments(anchor, own.deviation, own.scatter);
    if (dense) members.sumProducts(anchor, own.scatter);
  }
  return { weight, deviation, scatter, logLikelihood };
}
