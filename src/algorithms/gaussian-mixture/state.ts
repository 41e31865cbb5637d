import { nest } from '../../core/arrays.js';
import type { Gaussians } from '../../core/jobs.js';
import type { Scaling } from '../../data/scaling.js';
import type { Fitted } from '../shared/model.js';
import type { EmState } from './em.js';
import {
  allWeights,
  type Covariances,
  covarianceShape,
  invert,
  type MixtureParameters,
  toGaussians,
  toParameters,
} from './mixture.js';
import { expectationCost } from './passes/expectation.js';
import { inDataUnits, stretched } from './units.js';

/** A fitted mixture, in each form that its methods need. */
export interface MixtureState extends Fitted, EmState {
  readonly gaussians: Gaussians;
  /** These two are in the data's units, and are computed when first asked for. */
  parameters(scaling: Scaling | undefined): MixtureParameters;
  precisions(scaling: Scaling | undefined): Covariances;
}

export function mixtureState(
  { mixture, lowerBound }: EmState,
  gaussians = toGaussians(mixture),
): MixtureState {
  let parameters: MixtureParameters | undefined;
  let precisions: Covariances | undefined;
  const inverses = (scaling: Scaling | undefined): Covariances =>
    nest(
      stretched(mixture, invert(mixture, mixture.covariances), scaling, -1),
      covarianceShape(mixture),
    ) as Covariances;
  return {
    mixture,
    lowerBound,
    gaussians,
    columns: mixture.columns + (mixture.categories?.length ?? 0),
    points: gaussians.means,
    shares: allWeights(mixture),
    rowWork: expectationCost(gaussians).work,
    parameters: (scaling) => (parameters ??= toParameters(inDataUnits(mixture, scaling))),
    describe: () => ({ ...toParameters(mixture), lowerBound }),
    precisions: (scaling) => (precisions ??= inverses(scaling)),
  };
}
