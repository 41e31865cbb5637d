import { InvalidArgumentError, type Option } from 'commander';
import { LIMITS } from '../../../core/limits.js';
import type { MissingOptions } from '../../../formats/missing.js';
import { readRange } from '../../../formats/wording.js';
import {
  type BackendChoice,
  BayesianGaussianMixture,
  GaussianMixture,
  type GaussianMixtureOptions,
  InputError,
  type MixtureParameters,
} from '../../../index.js';
import { flag, list, valuesOf } from '../flags.js';
import { type Estimator, type Method, PRIOR_OPTIONS } from '../methods.js';

export interface SpecFlags {
  readonly nComponents?: number[];
  readonly nClusters?: number[];
  readonly bayesian?: boolean;
  readonly checkpoint?: string;
  readonly standardize?: boolean;
  readonly missing?: MissingOptions['missing'];
}

/** What to fit: one model, or several to choose from. */
export interface ModelSpec {
  readonly method: Method;
  /** The values of `-k`. Mean shift has none. */
  readonly counts: number[];
  readonly options: Record<string, unknown>;
  /** An earlier fit's parameters, to go on from. */
  readonly start?: object;
}

/** Reads the value of `-k`, such as 3, 2-10 or 2,4,8. */
function readCounts(text: string, most: number): number[] {
  const all = list(text).flatMap((item) => {
    const range = readRange(item, most);
    if (range) return range;
    throw new InvalidArgumentError(
      `It must be a whole number from 1 to ${most}, or a range such as 2-10.`,
    );
  });
  return [...new Set(all)].sort((a, b) => a - b);
}

function noCount(): never {
  throw new InvalidArgumentError('Mean shift finds the number of clusters. Vary --bandwidth.');
}

export function countOption({ command, count }: Method): Option {
  if (!count) return flag('-k <n>', '', noCount).hideHelp();
  const name = count.option === 'nComponents' ? 'n-components' : 'n-clusters';
  const help = `how many clusters, or a range such as 2-10 to compare (default: ${count.byDefault})`;
  const most = command === 'kmeans' ? LIMITS.kMeansClusters : LIMITS.clusters;
  return flag(`-k, --${name} <n>`, help, (text) => readCounts(text, most));
}

export function isComparison({ counts, options }: ModelSpec): boolean {
  return (
    counts.length > 1 || Array.isArray(options.covarianceType) || options.covarianceType === 'all'
  );
}

export function modelOf({ method, options, start }: ModelSpec, k?: number): Estimator {
  const { criterion: _, sampleSize: __, ...own } = options;
  if (start && method.Estimator === GaussianMixture) {
    const { covarianceType = own.pipeline === 'staged' ? 'diag' : 'full' } =
      own as GaussianMixtureOptions;
    const parameters = { ...(start as MixtureParameters), covarianceType };
    return GaussianMixture.fromParameters(parameters, { ...own, warmStart: true });
  }
  if (start) own.centersInit = (start as { centers?: unknown }).centers ?? [];
  return new method.Estimator(method.count ? { ...own, [method.count.option]: k } : own);
}

/** Builds the models once, so that the library checks their options before a large file is read. */
function check(spec: ModelSpec, { bayesian, checkpoint, standardize }: SpecFlags): ModelSpec {
  const { counts, options } = spec;
  if (standardize && options.metric === 'haversine') {
    throw new InputError('--metric haversine needs degrees as they are. Leave out --standardize.');
  }
  if (bayesian && isComparison(spec)) {
    throw new InputError(
      '--bayesian finds the number of clusters itself. Give one -k, the most there may be, and one type.',
    );
  }
  const start = Object.keys(options).find((name) => name.endsWith('sInit'));
  if (start && isComparison(spec)) {
    throw new InputError(`${start} is the start of one model, so give one -k and one type.`);
  }
  if (checkpoint && (isComparison(spec) || Number(options.nInit) > 1)) {
    throw new InputError('--checkpoint follows one fit, so give one -k, one type and no --n-init.');
  }
  const types = options.covarianceType === 'all' ? 'VVV' : options.covarianceType;
  for (const covarianceType of [types].flat()) {
    const own = covarianceType === undefined ? options : { ...options, covarianceType };
    modelOf({ ...spec, options: own }, counts.at(-1));
  }
  return spec;
}

/** The values of the flags, as options of the library. */
function optionsOf(method: Method, flags: SpecFlags): ModelSpec['options'] {
  const { noiseDensity: density, ...options } = valuesOf(method.options, flags);
  const priors = valuesOf(PRIOR_OPTIONS, flags);
  const stray = PRIOR_OPTIONS.find((option) => option.attributeName() in priors);
  if (stray && !flags.bayesian) throw new InputError(`${stray.long} needs --bayesian.`);
  return { ...options, ...priors, ...(density !== undefined && { noise: { density } }) };
}

/** `earlier` is the model of `--warm-start`. */
export function specOf(
  method: Method,
  flags: SpecFlags,
  backend: BackendChoice,
  earlier?: Estimator,
): ModelSpec {
  const options: ModelSpec['options'] = { ...optionsOf(method, flags), backend };
  if (flags.missing === 'marginalize') options.missing = flags.missing;
  if (earlier) {
    if (!(earlier instanceof GaussianMixture))
      throw new InputError('--warm-start takes a model from gmm, without --bayesian.');
    // Saved parameters are in the scaled units, as the rows will be.
    const saved = earlier.toJSON();
    const { weights, means, covariances, categories, noiseWeight, noiseBox } =
      saved.parameters as MixtureParameters;
    const { covarianceType } = saved.options as GaussianMixtureOptions;
    const start = { weights, means, covariances, categories, noiseWeight, noiseBox };
    if (categories) options.columns = earlier.featureNames;
    options.covarianceType = covarianceType;
    return check({ method, counts: [weights.length], options, start }, flags);
  }
  const { count } = method;
  const given = count && (options[count.start] as unknown[] | undefined);
  const counts = count ? (flags[count.option] ?? [given?.length ?? count.byDefault]) : [];
  const Estimator = flags.bayesian ? BayesianGaussianMixture : method.Estimator;
  return check({ method: { ...method, Estimator }, counts, options }, flags);
}
