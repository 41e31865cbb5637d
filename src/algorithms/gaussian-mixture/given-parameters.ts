import { concatenate, flatten, range, total } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { arrayCopy, type Entries } from '../../core/schema.js';
import { cholesky, symmetric } from '../../core/triangular.js';
import {
  covarianceShape,
  type Mixture,
  type MixtureShape,
  matricesOf,
  momentShape,
} from './mixture.js';

/** Weights whose sum is this near to 1 are taken as they are. */
const SUM_SLACK = 1e-5;

/** However many the weights, and however few their digits, a sum this far from 1 is a mistake. */
const MOST_SUM_SLACK = 0.025;

/** Two mirrored entries may differ by this much as correlations, as they do after a float32 fit. */
const ASYMMETRY_SLACK = 2e-3;

export function checkSize(shape: MixtureShape): void {
  const { model, categories } = shape;
  const { count, columns, dense } = momentShape(shape);
  if (!dense) return;
  if (columns > LIMITS.denseColumns || count * columns ** 2 > LIMITS.denseEntries) {
    throw new InputError(
      `${count} ${model.name} covariances in ${columns} columns${categories ? ' and levels' : ''} are too large: the limits are ` +
        `${LIMITS.denseColumns} columns, and ${LIMITS.denseEntries} for nComponents × columns². ` +
        "Use covarianceType: 'diag', or fewer columns or components.",
    );
  }
}

/** How far printing can have moved the weights' sum: half of the last decimal place for each. */
function sumSlack(weights: Float64Array): number {
  const fits = (places: number): boolean =>
    weights.every((weight) => Number(weight.toFixed(places)) === weight);
  // Weights with more places may still have been cut to a few significant digits.
  const places = [2, 3].find(fits) ?? 4;
  return Math.min((weights.length * 10 ** -places) / 2, MOST_SUM_SLACK);
}

export function readMixingWeights(nested: unknown, count: number, name: string): Float64Array {
  const weights = flatten(nested, [count], name);
  const sum = total(weights);
  if (weights.some((weight) => weight < 0) || Math.abs(sum - 1) > sumSlack(weights)) {
    throw new InputError(
      `${name} must be at least 0 and sum to 1, but run from ${Math.min(...Array.from(weights))} ` +
        `and sum to ${sum}. Divide non-negative weights by their sum.`,
    );
  }
  return Math.abs(sum - 1) <= SUM_SLACK ? weights : weights.map((weight) => weight / sum);
}

function isSymmetric(matrix: Float64Array, size: number): boolean {
  const roots = range(size).map((i) => Math.sqrt(matrix[i * size + i]));
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const gap = Math.abs(matrix[i * size + j] - matrix[j * size + i]);
      if (!(gap <= ASYMMETRY_SLACK * (roots[i] * roots[j]))) return false;
    }
  }
  return true;
}

/** The symmetric, positive definite matrix that this one is but for rounding, if there is one. */
function symmetrized(matrix: Float64Array, size: number): Float64Array | undefined {
  if (!isSymmetric(matrix, size)) return undefined;
  const mean = symmetric(size, (i, j) => (matrix[i * size + j] + matrix[j * size + i]) / 2);
  if (cholesky(mean, size)) return mean;
  // A nearly singular matrix may be definite by its lower triangle alone.
  return cholesky(matrix, size) && symmetric(size, (i, j) => matrix[i * size + j]);
}

/** Covariances or precisions, which have the same shapes and the same conditions. */
export function readCovariances(nested: unknown, shape: MixtureShape, name: string): Float64Array {
  const { model, count, columns } = shape;
  const values = flatten(nested, covarianceShape(shape), name, LIMITS.square);
  const refuse = (component: number, condition: string): never => {
    throw new InputError(
      `${model.shared ? name : `${name}[${component}]`} must be ${condition}. ` +
        `Check it, and that it is laid out for covarianceType '${model.name}'.`,
    );
  };
  if (model.dense) {
    return concatenate(
      matricesOf(values, columns).map(
        (matrix, m) => symmetrized(matrix, columns) ?? refuse(m, 'symmetric and positive definite'),
      ),
    );
  }
  const bad = values.findIndex((value) => value < 1e-250);
  return bad < 0 ? values : refuse(Math.floor(bad / (values.length / count)), 'above 0');
}

export type Given = Record<'weights' | 'means' | 'covariances', unknown[]>;

export function arrayEntries(): Entries<Given> {
  return { weights: arrayCopy(), means: arrayCopy(), covariances: arrayCopy() };
}

export function readMixture(given: Given, shape: Omit<Mixture, keyof Given>): Mixture {
  const { count, noise } = shape;
  checkSize(shape);
  const weights = noise
    ? readMixingWeights([...given.weights, noise.weight], count + 1, 'weights and noiseWeight')
    : readMixingWeights(given.weights, count, 'weights');
  return {
    ...shape,
    weights: weights.slice(0, count),
    noise: noise && { ...noise, weight: weights[count] },
    means: flatten(given.means, [shape.count, shape.columns], 'means'),
    covariances: readCovariances(given.covariances, shape, 'covariances'),
  };
}
