import { BayesianGaussianMixture } from './bayesian-mixture/bayesian-mixture.js';
import { FuzzyCMeans } from './fuzzy-c-means/fuzzy-c-means.js';
import { GaussianMixture } from './gaussian-mixture/gaussian-mixture.js';
import { KMeans } from './k-means/k-means.js';
import { MeanShift } from './mean-shift/mean-shift.js';
import { isPacked, parsed, unwrapped } from './shared/saved-forms.js';
import { type LoadOptions, loading, TAKES_JSON } from './shared/saving.js';
import { WordAligner } from './word-aligner/word-aligner.js';

type TableModel = GaussianMixture | BayesianGaussianMixture | KMeans | FuzzyCMeans | MeanShift;

/** Opens what the library or the command line has saved, of any class: as text, bytes or parsed. */
export function load(
  saved: Uint8Array | ArrayBuffer,
  options?: LoadOptions,
): TableModel | WordAligner;
export function load(saved: string | object, options?: LoadOptions): TableModel;
export function load(saved: string | object, options?: LoadOptions): TableModel | WordAligner {
  if (isPacked(saved)) return WordAligner.load(saved, options);
  const classes = { GaussianMixture, BayesianGaussianMixture, KMeans, FuzzyCMeans, MeanShift };
  const { json, name } = loading('load', TAKES_JSON, () => {
    const content = parsed(saved);
    const { algorithm } = Object(unwrapped(content).model) as { algorithm?: unknown };
    if (Object.keys(classes).some((known) => known === algorithm)) {
      return { json: content as object, name: algorithm as keyof typeof classes };
    }
    throw new Error(
      typeof algorithm === 'string'
        ? `Its algorithm, ${JSON.stringify(algorithm)}, is unknown to this gpu-em.`
        : 'It names no algorithm.',
    );
  });
  return classes[name].load(json, options);
}
