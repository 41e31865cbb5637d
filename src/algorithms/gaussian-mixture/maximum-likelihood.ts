import type { Rows } from '../../sources/rows.js';
import { boundedCriteria } from './criteria.js';
import { type EmState, ExpectationMaximization, type MixtureHooks } from './em.js';
import { type Mixture, type MixtureShape, toGaussians } from './mixture.js';
import { type MixtureSettings, shapeFor } from './options.js';
import { maximize } from './update.js';

/** Whether the M-step is the plain one, which a device can make. */
export function hasPlainUpdate(
  { categories, model }: MixtureShape,
  { noise }: MixtureSettings,
): boolean {
  return !categories && !model.isConstrained && !noise;
}

/** Maximum likelihood: the lower bound is the mean log-likelihood itself. */
export function gaussianHooks({ summary }: Rows, settings: MixtureSettings): MixtureHooks<Mixture> {
  const shape = shapeFor(settings, summary);
  return {
    isMaximumLikelihood: hasPlainUpdate(shape, settings),
    eStep: toGaussians,
    mStep: (estimates, before) => maximize(shape, estimates, settings.regCovar, summary, before),
    lowerBound: (logLikelihood) => logLikelihood / summary.totalWeight,
  };
}

export function maximumLikelihood(
  data: Rows,
  settings: MixtureSettings,
): ExpectationMaximization<Mixture> {
  return new ExpectationMaximization(data, settings, gaussianHooks(data, settings));
}

/** What ranks the fits from several starts: the lower bound, less any gain from a collapse. */
export async function meritOf(
  { data, settings }: ExpectationMaximization<Mixture>,
  { mixture, lowerBound }: EmState,
): Promise<number> {
  return (await boundedCriteria(data, mixture, settings.regCovar))?.score ?? lowerBound;
}
