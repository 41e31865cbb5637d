import { InvalidArgumentError, type Option } from 'commander';
import { LIMITS } from '../../../core/limits.js';
import {
  type BackendChoice,
  GaussianMixture,
  type GaussianMixtureOptions,
  InputError,
  type MixtureParameters,
} from '../../../index.js';
import { flag, list, valuesOf } from '../flags.js';
import type { Method, Model } from '../methods.js';

export interface PlanFlags {
  readonly nComponents?: number[];
  readonly nClusters?: number[];
  readonly checkpoint?: string;
}

/** What to fit: one model, or several to choose from. */
export interface Plan {
  readonly method: Method;
  /** The values of `-k`. Empty for mean shift. */
  readonly counts: number[];
  readonly options: Record<string, unknown>;
  /** An earlier fit's parameters, to go on from. */
  readonly start?: object;
}

/** 3, 2-10 or 2,4,8. */
function readCounts(text: string): number[] {
  const all = list(text).flatMap((item) => {
    const [from, to = from] = /^\d+(-\d+)?$/.test(item) ? item.split('-').map(Number) : [0];
    if (from >= 1 && to >= from && to <= LIMITS.clusters) {
      return Array.from({ length: to - from + 1 }, (_, step) => from + step);
    }
    throw new InvalidArgumentError(
      `It must be a whole number from 1 to ${LIMITS.clusters}, or a range such as 2-10.`,
    );
  });
  return [...new Set(all)].sort((a, b) => a - b);
}

function noCount(): never {
  throw new InvalidArgumentError('Mean shift finds the number of clusters. Vary --bandwidth.');
}

export function countOption({ count }: Method): Option {
  if (!count) return flag('-k <n>', '', noCount).hideHelp();
  const name = count.option === 'nComponents' ? 'n-components' : 'n-clusters';
  const help = `how many clusters, or a range such as 2-10 to compare (default: ${count.byDefault})`;
  return flag(`-k, --${name} <n>`, help, readCounts);
}

export function isComparison({ counts, options }: Plan): boolean {
  return counts.length > 1 || Array.isArray(options.covarianceType);
}

export function modelOf({ method, options, start }: Plan, k?: number): Model {
  const { criterion: _, ...own } = options;
  if (start && method.Model === GaussianMixture) {
    const { covarianceType = own.pipeline === 'staged' ? 'diag' : 'full' } =
      own as GaussianMixtureOptions;
    const parameters = { ...(start as MixtureParameters), covarianceType };
    return GaussianMixture.fromParameters(parameters, { ...own, warmStart: true });
  }
  if (start) own.centersInit = (start as { centers?: unknown }).centers ?? [];
  return new method.Model(method.count ? { ...own, [method.count.option]: k } : own);
}

/** Has the library check the options, before a large file is read. */
function check(plan: Plan, { checkpoint }: PlanFlags): Plan {
  const { counts, options } = plan;
  const start = Object.keys(options).find((name) => name.endsWith('sInit'));
  if (start && isComparison(plan)) {
    throw new InputError(`${start} is the start of one model, so give one -k and one type.`);
  }
  if (checkpoint && (isComparison(plan) || Number(options.nInit) > 1)) {
    throw new InputError('--checkpoint follows one fit, so give one -k, one type and no --n-init.');
  }
  for (const covarianceType of [options.covarianceType].flat()) {
    const own = covarianceType === undefined ? options : { ...options, covarianceType };
    modelOf({ ...plan, options: own }, counts.at(-1));
  }
  return plan;
}

/** `earlier` is the model of `--warm-start`. */
export function planOf(
  method: Method,
  flags: PlanFlags,
  backend: BackendChoice,
  earlier?: Model,
): Plan {
  const options: Plan['options'] = { ...valuesOf(method.options, flags), backend };
  if (earlier) {
    if (!(earlier instanceof GaussianMixture))
      throw new InputError('--warm-start takes a model from gmm.');
    const { weights, means, covariances } = earlier;
    const { covarianceType } = earlier.toJSON().options as GaussianMixtureOptions;
    const start = { weights, means, covariances };
    return check(
      { method, counts: [weights.length], options: { ...options, covarianceType }, start },
      flags,
    );
  }
  const { count } = method;
  const given = count && (options[count.start] as unknown[] | undefined);
  const counts = count ? (flags[count.option] ?? [given?.length ?? count.byDefault]) : [];
  return check({ method, counts, options }, flags);
}
