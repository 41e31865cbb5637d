import * as v from 'valibot';
import type { SumPass } from '../../../backends/pass.js';
import type { ExpectedMoments, MomentsJob } from '../../../core/jobs.js';
import { padded, RUN, reshape } from '../../../gpu/runtime/extents.js';
import type { Readout } from '../../../gpu/runtime/readout.js';
import type { Tile } from '../../../gpu/runtime/tile.js';
import { computeCovariance, computeVariance } from '../../../kernels/portable/mixture/compiled.js';
import { exactMoments } from '../../shared/moments.js';
import { inDataUnits, launchDeviations, launchWeights } from '../../shared/weighted-sums.js';
import { expectationCost, launchExpectation } from './expectation.js';
import { momentsPass, withLogLikelihood } from './moments-pass.js';

/** The six kernels of Kumar, Satoor and Buck (2009), on one tile of rows. */
function sixKernels(tile: Tile, { gaussians, anchors }: MomentsJob): Readout<ExpectedMoments> {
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

  const readout = tile.readSums(alpha, mean, covariance, evidence);
  return readout.map(([alphaSums, meanSums, covarianceSums, totals]) => {
    const weight = alphaSums.slice(0, count);
    const deviation = inDataUnits(tile, meanSums, count);
    // Each tile's variances are about its own new means. About the anchors, all tiles' add up.
    const scatter = inDataUnits(tile, covarianceSums, count, 2).map((sum, at) => {
      const size = weight[Math.floor(at / columns)];
      return size > 0 ? sum + deviation[at] * (deviation[at] / size) : 0;
    });
    return withLogLikelihood(
      exactMoments({ weight, deviation, scatter }, points.error),
      totals,
      level,
    );
  });
}

/** The moments of diagonal covariances, as published. The CPU has no stages to show. */
export const stagedPass: SumPass<MomentsJob, ExpectedMoments> = {
  ...momentsPass,
  name: 'staged',
  jobSchema: (part) =>
    v.pipe(
      momentsPass.jobSchema(part),
      v.check((job) => !job.gaussians.dense),
    ),
  cost: ({ gaussians }) => ({
    work: 2 * expectationCost(gaussians).work,
    scratch: padded(gaussians.count) * gaussians.columns,
  }),
  portable: sixKernels,
  wgsl: undefined,
};
