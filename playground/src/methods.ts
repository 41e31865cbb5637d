// The form's choice of a clustering, as plain data. Both the fit and its code are made from that.
import {
  type CovarianceType,
  type Data,
  FuzzyCMeans,
  GaussianMixture,
  KMeans,
  MeanShift,
  selectClusters,
  selectMixture,
} from 'gpu-em';
import { byId, chosen, numberIn } from './page/dom.js';
import { literalOf, nodeProgram, type Program } from './page/takeaway.js';
import type { Run } from './tab.js';

const MODELS = { GaussianMixture, KMeans, FuzzyCMeans, MeanShift };

export type Method = keyof typeof MODELS;
export type Model = InstanceType<(typeof MODELS)[Method]>;

export const OBJECTIVES: Record<Method, string> = {
  GaussianMixture: 'Mean log-likelihood',
  KMeans: 'Inertia',
  FuzzyCMeans: 'c-means objective',
  MeanShift: 'Longest move',
};

export interface Recipe {
  readonly method: Method;
  /** Whether the options list several numbers of clusters, of which the best is wanted. */
  readonly isSearch: boolean;
  /** The plot reads the two that are named. */
  readonly options: {
    covarianceType?: CovarianceType;
    fuzziness?: number;
    [name: string]: unknown;
  };
}

export interface Outcome {
  readonly model: Model;
  /** After a search: each number of clusters with its score, the best first. */
  readonly ranking?: { readonly title: string; readonly scores: number[][] };
}

const MOST_CLUSTERS: Record<string, number> = { KMeans: 65_536, palette: 256 };

/** The fields' arrows stop where the library's limit is. */
export function adaptFields(method: string): void {
  for (const id of ['clusters', 'most', 'colors']) {
    byId<HTMLInputElement>(id).max = String(MOST_CLUSTERS[method] ?? 4096);
  }
}

function optionsOf(method: Method, clusters: () => number | number[]): object {
  const maxIter = numberIn('iterations');
  if (method === 'MeanShift') {
    const { value, validity } = byId<HTMLInputElement>('bandwidth');
    const bandwidth = value || validity.badInput ? numberIn('bandwidth') : undefined;
    return { bandwidth, kernel: chosen('kernel'), maxIter };
  }
  const common = { maxIter, randomState: numberIn('seed') };
  if (method === 'KMeans') return { nClusters: clusters(), ...common };
  if (method === 'FuzzyCMeans') {
    return { nClusters: clusters(), fuzziness: numberIn('fuzziness'), tol: 1e-3, ...common };
  }
  const covarianceType = chosen('covariance');
  return { nComponents: clusters(), covarianceType, initParams: chosen('init'), ...common };
}

/** Someone is waiting, and a silhouette costs the square of its rows. */
const QUICK_SEARCH = { nInit: 3, sampleSize: 2000 };

/** A silhouette needs two clusters, but BIC can find that there is only one. */
function candidatesUpTo(most: number, method: Method): number | number[] {
  const least = method === 'GaussianMixture' ? 1 : 2;
  const isValid = Number.isInteger(most) && most <= Number(byId<HTMLInputElement>('clusters').max);
  // The library words what is wrong with any other number.
  if (!isValid || most < least) return most;
  return Array.from({ length: most - least + 1 }, (_, step) => least + step);
}

/** `countField` holds the number of clusters, or the most that a search may try. */
export function recipeOf(
  method: Method,
  countField: string,
  { search = false, ...more }: Record<string, unknown>,
): Recipe {
  const isSearch = search === true && method !== 'MeanShift';
  const clusters = (): number | number[] =>
    isSearch ? candidatesUpTo(numberIn(countField), method) : numberIn(countField);
  const effort = isSearch && method !== 'GaussianMixture' && QUICK_SEARCH;
  return { method, isSearch, options: { ...optionsOf(method, clusters), ...effort, ...more } };
}

export async function fit(recipe: Recipe, data: Data, { backend, ...call }: Run): Promise<Outcome> {
  const { method, isSearch } = recipe;
  const options = { ...recipe.options, backend };
  if (!isSearch) return { model: await (new MODELS[method](options) as KMeans).fit(data, call) };
  if (method === 'GaussianMixture') {
    const { best, results } = await selectMixture(data, { ...options, ...call });
    const scores = results.map(({ nComponents, bic }) => [nComponents, bic]);
    return { model: best, ranking: { title: 'BIC (lowest wins)', scores } };
  }
  const estimator = MODELS[method] as typeof KMeans;
  const { best, results } = await selectClusters(data, { ...options, ...call, estimator });
  const scores = results.map(({ nClusters, silhouette }) => [nClusters, silhouette]);
  return { model: best, ranking: { title: 'Silhouette (highest wins)', scores } };
}

/** The same call as `fit` makes, as a program. */
export function programOf(
  { method, isSearch, options }: Recipe,
  stem: string,
  data: unknown,
): Program {
  const program = (imports: string, call: string): Program =>
    nodeProgram(stem, data, imports, [
      `const ${isSearch ? '{ best: model }' : 'model'} = await ${call};`,
      `const labels = ${method === 'MeanShift' ? 'model.labels' : 'await model.predict(data)'};`,
      "console.log(labels.join('\\n'));",
    ]);
  if (!isSearch) return program(method, `new ${method}(${literalOf(options)}).fit(data)`);
  if (method === 'GaussianMixture') {
    return program('selectMixture', `selectMixture(data, ${literalOf(options)})`);
  }
  const literal = literalOf(options, `estimator: ${method}`);
  return program(`${method}, selectClusters`, `selectClusters(data, ${literal})`);
}

export function centersOf(model: Model): number[][] {
  return model instanceof GaussianMixture ? model.means : model.centers;
}

/** How surely each row belongs to its cluster, from 0 to 1. */
export async function certaintiesOf(model: Model, rows: readonly number[][]): Promise<number[]> {
  if (model instanceof KMeans || model instanceof MeanShift) return rows.map(() => 1);
  const shares = await (model instanceof FuzzyCMeans
    ? model.memberships(rows)
    : model.predictProba(rows));
  return rows.map((_, i) => Math.max(...shares.getRow(i)));
}
