import type { Pass } from '../../backends/pass.js';
import type { Moments, MomentsJob } from '../../core/passes.js';
import { reshape } from '../../gpu/runtime/commands.js';
import { RUN } from '../../gpu/runtime/device-rows.js';
import { padded, type Tile } from '../../gpu/runtime/tile.js';
import { computeCovariance, computeVariance } from '../../kernels/portable/mixture/compiled.js';
import { inDataUnits, launchDeviations, launchWeights } from '../shared/weighted-sums.js';
import { launchExpectation } from './expectation.js';
import { fusedPass } from './fused-pass.js';
import { exactMoments } from './moments.js';

/** The six kernels of Kumar, Satoor and Buck (2009), on one tile of rows. */
async function sixKernels(tile: Tile, { gaussians, anchors }: MomentsJob): Promise<Moments> {
  const { gpu, data, paddedRows, runs } = tile;
  const { count, columns } = gaussians;
  const width = padded(count);
  const points = tile.uploadPoints(anchors);

  // COMPUTE-BASIS and COMPUTE-APRIORI
  const { apriori, evidence, level } = launchExpectation(tile, gaussians);
  // ESTIMATE-ALPHA
  const alpha = tile.reduce(launchWeights(tile, apriori));
  // ESTIMATE-MEAN
  const mean = tile.reduce(launchDeviations(tile, apriori, points.tensor));
  // COMPUTE-VARIANCE: the N×MD texture
  const variance = gpu.launch(
    computeVariance,
    [paddedRows, width * columns],
    { columns },
    data,
    points.tensor,
    reshape(alpha, [width]),
    reshape(mean, [columns, width]),
  );
  // COMPUTE-COVARIANCE
  const covariance = gpu.launch(
    computeCovariance,
    [runs, columns, width],
    { run: RUN, columns },
    apriori,
    variance,
  );

  const sums = await tile.readSums(alpha, mean, covariance, evidence);
  const weight = sums[0].slice(0, count);
  const deviation = inDataUnits(tile, sums[1], count);
  // Each tile's variances are about its own new means. About the anchors, all tiles' add up.
  const scatter = inDataUnits(tile, sums[2], count, 2).map((sum, at) => {
    const size = weight[Math.floor(at / columns)];
    return size > 0 ? sum + deviation[at] * (deviation[at] / size) : 0;
  });
  return exactMoments({ weight, deviation, scatter, evidence: sums[3] }, points.error, level);
}

/** The fused pass's results, for diagonal covariances. The CPU has no stages to show. */
export const stagedPass: Pass<MomentsJob, Moments> = {
  cost: (job) => ({
    work: fusedPass.cost(job).work,
    scratch: padded(job.gaussians.count) * job.gaussians.columns,
  }),
  reference: fusedPass.reference,
  cpu: fusedPass.cpu,
  gpu: sixKernels,
};
