import { GaussianMixture, MeanShift } from 'gpu-em';
import type { Method, Model, Parameters } from '../methods.js';
import { spreadIndices } from '../spread-indices.js';
import { blendedColor, clusterColor } from './colors.js';
import { ellipse } from './ellipses.js';

/** What the plot shows besides the rows. */
export interface Scene {
  /** One for each row. */
  readonly colors?: string[];
  readonly centers?: number[][];
  readonly outlines?: { readonly cluster: number; readonly corners: number[][] }[];
  /** Where mean shift has moved its points. */
  readonly moved?: number[][];
}

/** A row's c-means memberships, which are k-means' labels as the fuzziness nears 1. */
function memberships([x, y]: number[], centers: number[][], fuzziness = 1 + 1e-9): number[] {
  const squares = centers.map(([cx, cy]) => (x - cx) ** 2 + (y - cy) ** 2 + Number.MIN_VALUE);
  const least = Math.min(...squares);
  const closeness = squares.map((square) => (least / square) ** (1 / (fuzziness - 1)));
  const total = closeness.reduce((sum, value) => sum + value);
  return closeness.map((value) => value / total);
}

/** One iteration's parameters, as they bear on the rows at the indices `shown`. */
export async function sceneDuring(
  { covarianceType = 'full', fuzziness }: Method,
  parameters: Parameters,
  rows: number[][],
  shown: number[],
): Promise<Scene> {
  if ('points' in parameters) {
    const { points } = parameters;
    return { moved: spreadIndices(points.length, shown.length).map((i) => points[i]) };
  }
  if ('centers' in parameters) {
    const { centers } = parameters;
    return {
      centers,
      colors: shown.map((i) => blendedColor(memberships(rows[i], centers, fuzziness))),
    };
  }
  const mixture = GaussianMixture.fromParameters(
    { ...parameters, covarianceType },
    { backend: 'cpu' },
  );
  const shares = await mixture.predictProba(shown.map((i) => rows[i]));
  return {
    centers: parameters.means,
    colors: shares.to2DArray().map(blendedColor),
    outlines: parameters.means.flatMap((_, cluster) =>
      [1, 2].map((size) => ({
        cluster,
        corners: ellipse(parameters, covarianceType, cluster, size),
      })),
    ),
  };
}

export async function sceneAfter(
  method: Method,
  model: Model,
  rows: number[][],
  shown: number[],
): Promise<Scene> {
  if (model instanceof MeanShift) {
    return { centers: model.centers, colors: shown.map((i) => clusterColor(model.labels[i])) };
  }
  const parameters =
    model instanceof GaussianMixture
      ? { weights: model.weights, means: model.means, covariances: model.covariances }
      : { centers: model.centers };
  return sceneDuring(method, parameters, rows, shown);
}
