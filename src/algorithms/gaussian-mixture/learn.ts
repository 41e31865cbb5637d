import type { Rows } from '../../backends/rows.js';
import { Random } from '../../core/random.js';
import type { FitOptions, Warning } from '../../core/types.js';
import { bestOf, reportTo } from '../iterate.js';
import type { Learned } from '../model.js';
import { degeneracyWarnings } from './degeneracy.js';
import { type EmState, expectationMaximization, start } from './em.js';
import { type MixtureParameters, toParameters } from './mixture.js';
import type { MixtureSettings } from './options.js';
import { type MixtureState, mixtureState } from './state.js';

const STAGED_WITHOUT_GPU: Warning = {
  code: 'fallback',
  message:
    "pipeline 'staged' needs a GPU back end, so the CPU computed the same result. See backends().",
};

/** A whole fit: EM from each start, and what is wrong with the best. */
export async function learnMixture(
  data: Rows,
  settings: MixtureSettings,
  onProgress: FitOptions<MixtureParameters>['onProgress'],
  warmState?: EmState,
): Promise<Learned<MixtureState>> {
  const { maxIter, tol, nInit, meansInit, regCovar, pipeline } = settings;
  const random = new Random(settings.randomState);
  const report = reportTo(onProgress, maxIter, ({ mixture }: EmState) => toParameters(mixture));
  const control = { maxIter, tol, task: data.task, report };
  const best = await bestOf(
    warmState || meansInit ? 1 : nInit,
    async () => {
      const first = warmState ?? (await start(data, settings, random));
      return expectationMaximization(data, first, settings, control);
    },
    ({ objective }) => -objective,
  );
  const warnings = degeneracyWarnings(best.state.mixture, regCovar, data.summary);
  if (pipeline === 'staged' && settings.backend === 'auto' && data.backend.name === 'cpu') {
    warnings.push(STAGED_WITHOUT_GPU);
  }
  return { ...best, state: mixtureState(best.state), warnings };
}
