import { nest } from '../../core/arrays.js';
import type { Gaussians } from '../../core/jobs.js';
import type { Fitted } from '../shared/model.js';
import type { EmState } from './em.js';
import {
  type Covariances,
  covarianceShape,
  invert,
  type MixtureParameters,
  toGaussians,
  toParameters,
} from './mixture.js';
import { expectationCost } from './passes/expectation.js';

/** A fitted mixture, in each form that its methods need. */
export interface MixtureState extends Fitted, EmState {
  readonly gaussians: Gaussians;
  readonly parameters: MixtureParameters;
  /** Computed when first asked for. */
  precisions(): Covariances;
}

export function mixtureState({ mixture, lowerBound }: EmState): MixtureState {
  const gaussians = toGaussians(mixture);
  let precisions: Covariances | undefined;
  const inverses = (): Covariances =>
    nest(invert(mixture, mixture.covariances), covarianceShape(mixture)) as Covariances;
  return {
    mixture,
    lowerBound,
    gaussians,
    columns: mixture.columns,
    points: mixture.means,
    rowWork: expectationCost(gaussians).work,
    parameters: toParameters(mixture),
    describe: () => ({ ...toParameters(mixture), lowerBound }),
    precisions: () => (precisions ??= inverses()),
  };
}
