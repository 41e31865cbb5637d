import type { Pass } from '../../backends/pass.js';
import { columnOf } from '../../core/arrays.js';
import type { Cost, Moments, MomentsJob } from '../../core/passes.js';
import { moments as cpu } from '../../cpu/plain/mixture.js';
import { moments as reference } from '../../cpu/reference/mixture.js';
import { RUN } from '../../gpu/runtime/device-rows.js';
import { padded, type Tile } from '../../gpu/runtime/tile.js';
import { sumMoments } from '../../kernels/portable/mixture/compiled.js';
import { inDataUnits, launchDeviations, launchWeights } from '../shared/weighted-sums.js';
import { launchScatter, scatterSums, unpackScatter, whitens } from './dense-scatter.js';
import { expectationCost, launchExpectation } from './expectation.js';
import { exactMoments } from './moments.js';

function cost({ gaussians }: MomentsJob): Cost {
  const { count, columns, dense } = gaussians;
  const sums = dense ? scatterSums(columns) : 2 * columns;
  const perComponent = Math.max(whitens(gaussians) ? columns : 1, sums / RUN);
  return { work: 2 * expectationCost(gaussians).work, scratch: padded(count) * perComponent };
}

async function diagonalMoments(tile: Tile, { gaussians, anchors }: MomentsJob): Promise<Moments> {
  const { count, columns } = gaussians;
  const { means, apriori, evidence, level } = launchExpectation(tile, gaussians);
  const points = anchors === gaussians.means ? means : tile.uploadPoints(anchors);
  const shape = [tile.runs, columns, 2 * padded(count)];
  const [weights, pairs] = await tile.readSums(
    launchWeights(tile, apriori, evidence),
    tile.gpu.launch(sumMoments, shape, { run: RUN }, tile.data, apriori, points.tensor),
  );
  const moment = (power: number): Float64Array =>
    inDataUnits(tile, columnOf(pairs, power - 1, 2), count, power);
  const weight = weights.slice(0, count);
  const sums = { weight, deviation: moment(1), scatter: moment(2), evidence: weights.slice(-4) };
  return exactMoments(sums, points.error, level);
}

async function denseMoments(tile: Tile, { gaussians, anchors }: MomentsJob): Promise<Moments> {
  const step = launchExpectation(tile, gaussians);
  const points = anchors === gaussians.means ? step.means : tile.uploadPoints(anchors);
  const [weights, deviations, products] = await tile.readSums(
    launchWeights(tile, step.apriori, step.evidence),
    launchDeviations(tile, step.apriori, points.tensor),
    launchScatter(tile, gaussians, step, points.tensor),
  );
  const weight = weights.slice(0, gaussians.count);
  const deviation = inDataUnits(tile, deviations, gaussians.count);
  const scatter = unpackScatter(tile, gaussians, products);
  return exactMoments(
    { weight, deviation, scatter, evidence: weights.slice(-4) },
    points.error,
    step.level,
  );
}

/** The E-step and the moments. Squared deviations are formed inside the sums, and never stored. */
export const fusedPass: Pass<MomentsJob, Moments> = {
  cost,
  reference,
  cpu,
  gpu: (tile, job) => (job.gaussians.dense ? denseMoments(tile, job) : diagonalMoments(tile, job)),
};
