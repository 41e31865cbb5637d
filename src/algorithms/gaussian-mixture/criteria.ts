import { Random } from '../../core/random.js';
import { logStretch, type Scaling } from '../../data/scaling.js';
import type { Rows } from '../../sources/rows.js';
import { draw } from '../shared/sampling.js';
import { widened } from './collapse.js';
import { flatVariance, singularComponents } from './degeneracy.js';
import { freeParameters, type Mixture, toGaussians } from './mixture.js';
import { likelihoodPass } from './passes/row-passes.js';
import type { MixtureState } from './state.js';
import { withBareCollapse } from './update.js';

/** An information criterion. Lower is better. */
export type Criterion = 'bic' | 'aic' | 'icl';

/** The information criteria, and the mean log-likelihood. */
export type Criteria = Record<Criterion | 'score', number>;

/** How well a mixture explains the rows, from one pass over them. */
export async function criteriaOf(
  data: Rows,
  { gaussians, mixture }: Pick<MixtureState, 'gaussians' | 'mixture'>,
  scaling?: Scaling,
): Promise<Criteria> {
  const sums = await data.sum(likelihoodPass, gaussians);
  const n = data.summary.totalWeight;
  const stretch = n * logStretch(scaling, data.summary);
  const [logLikelihood, classified] = [
    sums.logLikelihood[0] - stretch,
    sums.classified[0] - stretch,
  ];
  const p = freeParameters(mixture);
  return {
    score: logLikelihood / n,
    bic: p * Math.log(n) - 2 * logLikelihood,
    aic: 2 * p - 2 * logLikelihood,
    icl: p * Math.log(n) - 2 * classified,
  };
}

/** Enough to show how far apart a column's values lie. */
const SAMPLE_ROWS = 1024;

/** The criteria with the gain from any collapse taken away, or undefined if nothing has collapsed. */
export async function boundedCriteria(
  data: Rows,
  mixture: Mixture,
  regCovar: number,
  scaling?: Scaling,
): Promise<Criteria | undefined> {
  const { summary } = data;
  if (singularComponents(mixture, regCovar, summary).length === 0) return undefined;
  const sample = await draw(data, SAMPLE_ROWS, new Random(0));
  const bare = withBareCollapse(mixture, regCovar, summary);
  const wider = widened(bare, flatVariance(regCovar, summary), summary.variance, sample.values);
  return criteriaOf(data, { mixture, gaussians: toGaussians(wider) }, scaling);
}
