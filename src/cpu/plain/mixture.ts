import { rowOf } from '../../core/arrays.js';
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
import { ClusterRows } from './cluster-rows.js';
import { expOfNegative, expTable } from './exp.js';
import { computeBasis } from './mixture-basis.js';
import { hasThreeColumnsAtMost, momentsInThreeColumns } from './three-columns.js';

/** A responsibility is a row's cell over its total. */
interface Densities extends Likelihoods {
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

function expectation(block: Block, gaussians: Gaussians): Densities {
  const { rows, weights } = block;
  const { cells, peaks } = computeBasis(block, gaussians);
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

export function moments(block: Block, { gaussians, anchors }: MomentsJob): ExpectedMoments {
  const { cells, totals: scales, logLikelihood } = expectation(block, gaussians);
  for (let i = 0; i < block.rows; i++) scales[i] = block.weights[i] / scales[i];
  return { ...momentsUnder(block, cells, scales, anchors, gaussians.dense), logLikelihood };
}

export function divisionMoments(block: Block, job: DivisionJob): Moments {
  const cells = new Float64Array(job.count * block.rows);
  nearestLabels(block, job).forEach((label, i) => {
    cells[label * block.rows + i] = 1;
  });
  return momentsUnder(block, cells, block.weights, job.anchors, job.dense);
}

/** A row's share of a component is its entry of the M×N `cells`, times its scale. */
function momentsUnder(
  block: Block,
  cells: Float64Array,
  scales: Float64Array,
  anchors: Float64Array,
  dense: boolean,
): Moments {
  const { rows, columns } = block;
  const count = anchors.length / columns;
  const cluster = new ClusterRows(block);
  const size = dense ? columns * columns : columns;
  const weight = new Float64Array(count);
  const deviation = new Float64Array(count * columns);
  const scatter = new Float64Array(count * size);
  for (let m = 0; m < count; m++) {
    const [shares, anchor] = [rowOf(cells, m, rows), rowOf(anchors, m, columns)];
    const own = { deviation: rowOf(deviation, m, columns), scatter: rowOf(scatter, m, size) };
    if (dense && hasThreeColumnsAtMost(columns)) {
      weight[m] = momentsInThreeColumns(block, shares, scales, anchor, own);
      continue;
    }
    weight[m] = cluster.select(shares, scales);
    cluster.sumMoments(anchor, own.deviation, own.scatter);
    if (dense) cluster.sumProducts(anchor, own.scatter);
  }
  return { weight, deviation, scatter };
}
