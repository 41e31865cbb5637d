import {
  type CenterParameters,
  FuzzyCMeans,
  GaussianMixture,
  KMeans,
  type MixtureParameters,
  type MovingPoints,
} from 'gpu-em';
import { centersOf, certaintiesOf, type Model, type Recipe } from '../methods.js';
import { sampleIndices } from '../page/random.js';
import { type Covariance, covarianceOf } from './ellipses.js';

/** What the plot shows besides the rows. All is in the data's columns. */
export interface Scene {
  /** These two have an entry for each row that is shown. */
  readonly labels?: ArrayLike<number>;
  readonly certainties?: readonly number[];
  readonly centers?: readonly number[][];
  readonly covariances?: readonly Covariance[];
  /** Where mean shift has moved its points. */
  readonly moved?: readonly number[][];
}

export async function sceneOf(
  { options }: Recipe,
  model: Model,
  data: readonly number[][],
  labels: ArrayLike<number>,
): Promise<Scene> {
  const scene = {
    labels,
    certainties: await certaintiesOf(model, data),
    centers: centersOf(model),
  };
  if (!(model instanceof GaussianMixture)) return scene;
  const { weights, means, covariances, scaling } = model;
  const type = options.covarianceType ?? 'full';
  const covarianceAt = (m: number): Covariance =>
    covarianceOf({ weights, means, covariances }, type, m, scaling?.scale);
  return { ...scene, covariances: weights.map((_, m) => covarianceAt(m)) };
}

export type Parameters = MixtureParameters | CenterParameters | MovingPoints;

function modelOf(
  { method, options }: Recipe,
  parameters: MixtureParameters | CenterParameters,
): Model {
  const { covarianceType, fuzziness } = options;
  const backend = 'cpu';
  if ('means' in parameters)
    return GaussianMixture.fromParameters({ ...parameters, covarianceType }, { backend });
  return method === 'KMeans'
    ? KMeans.fromParameters(parameters, { backend })
    : FuzzyCMeans.fromParameters(parameters, { backend, fuzziness });
}

/** One iteration of a fit, as it bears on the rows that are shown. Those must be plain, unscaled numbers. */
export async function sceneDuring(
  recipe: Recipe,
  parameters: Parameters,
  rows: readonly number[][],
): Promise<Scene> {
  if ('points' in parameters) {
    const { points } = parameters;
    return { moved: sampleIndices(points.length, rows.length).map((i) => points[i]) };
  }
  const model = modelOf(recipe, parameters);
  return sceneOf(recipe, model, rows, await model.predict(rows));
}
