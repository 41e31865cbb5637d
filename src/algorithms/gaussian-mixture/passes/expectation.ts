import { largest } from '../../../core/arrays.js';
import type { Cost, Gaussians } from '../../../core/jobs.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { padded } from '../../../gpu/runtime/extents.js';
import type { DevicePoints, Tile } from '../../../gpu/runtime/tile.js';
import {
  computeApriori,
  computeBasis,
  computeDenseBasis,
  computeEvidence,
} from '../../../kernels/portable/mixture/compiled.js';

/** The columns of `computeEvidence`'s output. */
export const EVIDENCE = { logLikelihood: 2, classified: 3 } as const;

/** The offset of a padding component, and of one with no weight. */
const NEVER = -1e30;

export function expectationCost({
  count,
  columns,
  dense,
}: Pick<Gaussians, 'count' | 'columns' | 'dense'>): Cost {
  const EXPONENTIAL = 10;
  const distance = dense ? (columns * (columns + 1)) / 2 : columns;
  return { work: count * (distance + EXPONENTIAL), scratch: padded(count) };
}

export interface Basis {
  readonly means: DevicePoints;
  readonly factors: Tensor;
  /** N × padded(M) by fours: log densities, less `level`. */
  readonly basis: Tensor;
  /** Kept on the host, in float64, so that float32 spends no digits on what all components share. */
  readonly level: number;
}

export function launchBasis(tile: Tile, gaussians: Gaussians): Basis {
  const { gpu, data } = tile;
  const { count, columns, dense } = gaussians;
  const level = largest(gaussians.offsets);
  const means = tile.uploadPoints(gaussians.means);
  const factors = tile.uploadFactors(
    gaussians.factors,
    count,
    dense ? [padded(columns), columns] : [columns],
  );
  const offsetOf = (_: number, m: number): number => Math.max(gaussians.offsets[m] - level, NEVER);
  const offsets = tile.uploadByCluster([], count, offsetOf, NEVER);
  const operands = [data, means.tensor, factors, offsets] as const;
  const basis = tile.byFours(count, (shape) =>
    dense
      ? gpu.launch(computeDenseBasis, shape, { columns, groups: padded(columns) / 4 }, ...operands)
      : gpu.launch(computeBasis, shape, { columns }, ...operands),
  );
  return { means, factors, basis, level };
}

export function launchEvidence(tile: Tile, basis: Tensor, count: number): Tensor {
  return tile.byRow((shape) =>
    tile.gpu.launch(computeEvidence, shape, { count }, basis, tile.weights),
  );
}

export interface Expectation extends Basis {
  readonly evidence: Tensor;
  /** N × padded(M): the weighted responsibilities. */
  readonly apriori: Tensor;
}

/** The E-step, which both pipelines share. */
export function launchExpectation(tile: Tile, gaussians: Gaussians): Expectation {
  const step = launchBasis(tile, gaussians);
  const evidence = launchEvidence(tile, step.basis, gaussians.count);
  const shape = tile.shapeFor(gaussians.count);
  const apriori = tile.gpu.launch(computeApriori, shape, {}, step.basis, evidence);
  return { ...step, evidence, apriori };
}
