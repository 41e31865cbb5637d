import type { Rows } from '../../backends/rows.js';
import { freeParameters } from './mixture.js';
import { likelihoodPass } from './row-passes.js';
import type { MixtureState } from './state.js';

/** An information criterion. Lower is better. */
export type Criterion = 'bic' | 'aic' | 'icl';

export type Figures = Record<Criterion | 'score', number>;

/** How well a mixture explains the rows, from one pass over them. */
export async function figuresOf(
  data: Rows,
  { gaussians, mixture }: MixtureState,
): Promise<Figures> {
  const { logLikelihood, classified } = await data.sum(likelihoodPass, gaussians);
  const n = data.summary.totalWeight;
  const p = freeParameters(mixture);
  return {
    score: logLikelihood[0] / n,
    bic: p * Math.log(n) - 2 * logLikelihood[0],
    aic: 2 * p - 2 * logLikelihood[0],
    icl: p * Math.log(n) - 2 * classified[0],
  };
}
