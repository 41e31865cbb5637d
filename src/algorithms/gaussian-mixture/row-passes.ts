import type { Pass } from '../../backends/pass.js';
import type { Gaussians, Likelihoods } from '../../core/passes.js';
import * as cpu from '../../cpu/plain/mixture.js';
import * as reference from '../../cpu/reference/mixture.js';
import { reshape } from '../../gpu/runtime/commands.js';
import { launchBest, readLabels } from '../shared/distances.js';
import { launchWeights } from '../shared/weighted-sums.js';
import {
  expectationCost as cost,
  EVIDENCE,
  launchBasis,
  launchEvidence,
  launchExpectation,
} from './expectation.js';

/** The passes of a fitted mixture's methods. Those with a result for each row expect weights of 1. */

export const labelPass: Pass<Gaussians, Float64Array> = {
  cost,
  reference: reference.likeliestLabels,
  cpu: cpu.likeliestLabels,
  gpu(tile, gaussians) {
    const { basis } = launchBasis(tile, gaussians);
    return readLabels(tile, launchBest(tile, basis, gaussians.count, 1));
  },
};

export const responsibilityPass: Pass<Gaussians, Float64Array> = {
  cost,
  reference: reference.responsibilities,
  cpu: cpu.responsibilities,
  gpu(tile, gaussians) {
    return tile.readColumns(launchExpectation(tile, gaussians).apriori, 0, gaussians.count);
  },
};

export const logDensityPass: Pass<Gaussians, Float64Array> = {
  cost,
  reference: reference.logDensities,
  cpu: cpu.logDensities,
  async gpu(tile, gaussians) {
    const { basis, level } = launchBasis(tile, gaussians);
    const evidence = launchEvidence(tile, basis, gaussians.count);
    const densities = await tile.readColumns(evidence, EVIDENCE.logLikelihood, 1);
    for (let i = 0; i < densities.length; i++) densities[i] += level;
    return densities;
  },
};

export const likelihoodPass: Pass<Gaussians, Likelihoods> = {
  cost,
  reference: reference.likelihoods,
  cpu: cpu.likelihoods,
  async gpu(tile, gaussians) {
    const { basis, level } = launchBasis(tile, gaussians);
    const weights = reshape(tile.weights, [tile.paddedRows, 1]);
    const [totals] = await tile.readSums(
      launchWeights(tile, weights, launchEvidence(tile, basis, gaussians.count)),
    );
    const [weight, sums] = [totals[0], totals.slice(1)];
    return {
      logLikelihood: Float64Array.of(sums[EVIDENCE.logLikelihood] + level * weight),
      classified: Float64Array.of(sums[EVIDENCE.classified] + level * weight),
    };
  },
};
