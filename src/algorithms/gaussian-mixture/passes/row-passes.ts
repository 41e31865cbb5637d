import type { RowPass, SumPass } from '../../../backends/pass.js';
import type { Gaussians, Likelihoods } from '../../../core/jobs.js';
import { gaussiansSchema } from '../../../core/message-schemas.js';
import * as plain from '../../../cpu/plain/mixture.js';
import * as reference from '../../../cpu/reference/mixture.js';
import * as wasm from '../../../cpu/wasm/mixture.js';
import { reshape } from '../../../gpu/runtime/extents.js';
import { launchBest, readLabels } from '../../shared/distances.js';
import { launchWeights } from '../../shared/weighted-sums.js';
import {
  EVIDENCE,
  expectationCost,
  launchBasis,
  launchEvidence,
  launchExpectation,
} from './expectation.js';
import { eachFilled, filledLikelihoods } from './filled.js';
import {
  tunedLabels,
  tunedLikelihoods,
  tunedLogDensities,
  tunedResponsibilities,
} from './tuned.js';

// The passes of a fitted mixture's methods. Those with a result for each row expect weights of 1.

/** Each row's likeliest component. */
export const labelPass: RowPass<Gaussians> = {
  name: 'likeliest label',
  jobSchema: gaussiansSchema,
  width: () => 1,
  cost: expectationCost,
  reference: reference.likeliestLabels,
  plain: plain.likeliestLabels,
  wasm: wasm.likeliestLabels,
  portable(tile, gaussians) {
    const { basis } = launchBasis(tile, gaussians);
    return readLabels(tile, launchBest(tile, basis, gaussians.count, 1));
  },
  wgsl: tunedLabels,
  filled: (rows, job, visit) => eachFilled(rows, labelPass, job, visit),
};

export const responsibilityPass: RowPass<Gaussians> = {
  name: 'responsibilities',
  jobSchema: gaussiansSchema,
  width: ({ count }) => count,
  cost: expectationCost,
  reference: reference.responsibilities,
  plain: plain.responsibilities,
  wasm: wasm.responsibilities,
  portable: (tile, gaussians) =>
    tile.readColumns(launchExpectation(tile, gaussians).apriori, 0, gaussians.count),
  wgsl: tunedResponsibilities,
  filled: (rows, job, visit) => eachFilled(rows, responsibilityPass, job, visit),
};

export const logDensityPass: RowPass<Gaussians> = {
  name: 'log densities',
  jobSchema: gaussiansSchema,
  width: () => 1,
  cost: expectationCost,
  reference: reference.logDensities,
  plain: plain.logDensities,
  wasm: wasm.logDensities,
  portable(tile, gaussians) {
    const { basis, level } = launchBasis(tile, gaussians);
    const evidence = launchEvidence(tile, basis, gaussians.count);
    return tile.readColumns(evidence, EVIDENCE.logLikelihood, 1).map((densities) => {
      for (let i = 0; i < densities.length; i++) densities[i] += level;
      return densities;
    });
  },
  wgsl: tunedLogDensities,
  filled: (rows, job, visit) => eachFilled(rows, logDensityPass, job, visit, true),
};

export const likelihoodPass: SumPass<Gaussians, Likelihoods> = {
  name: 'likelihood',
  jobSchema: gaussiansSchema,
  statistics: () => ({ logLikelihood: 1, classified: 1 }),
  cost: expectationCost,
  reference: reference.likelihoods,
  plain: plain.likelihoods,
  wasm: wasm.likelihoods,
  portable(tile, gaussians) {
    const { basis, level } = launchBasis(tile, gaussians);
    const weights = reshape(tile.weights, [tile.paddedRows, 1]);
    const partials = launchWeights(tile, weights, launchEvidence(tile, basis, gaussians.count));
    return tile.readSums(partials).map(([totals]) => {
      const [weight, ...evidence] = Array.from(totals);
      return {
        logLikelihood: Float64Array.of(evidence[EVIDENCE.logLikelihood] + level * weight),
        classified: Float64Array.of(evidence[EVIDENCE.classified] + level * weight),
      };
    });
  },
  wgsl: tunedLikelihoods,
  filled: (rows, job) => filledLikelihoods(rows, likelihoodPass, job),
};
