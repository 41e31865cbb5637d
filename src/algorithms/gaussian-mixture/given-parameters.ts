import { flatten, total } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { arrayCopy, type Entries } from '../../core/schema.js';
import { cholesky } from '../../core/triangular.js';
import {
  covarianceShape,
  isDense,
  type Mixture,
  type MixtureShape,
  matricesOf,
} from './mixture.js';

/** Parameters exported in float32, or printed, are right only to about this. */
const SLACK = 1e-5;

export function checkSize({ type, count, columns }: MixtureShape): void {
  if (!isDense(type)) return;
  if (columns > LIMITS.denseColumns || count * columns ** 2 > LIMITS.denseEntries) {
    throw new InputError(
      `${count} ${type} covariances in ${columns} columns are too large: the limits are ` +
        `${LIMITS.denseColumns} columns, and ${LIMITS.denseEntries} for nComponents × columns². ` +
        "Use covarianceType: 'diag', or fewer columns or components.",
    );
  }
}

export function readWeights(nested: unknown, count: number, name: string): Float64Array {
  const weights = flatten(nested, [count], name);
  if (weights.some((weight) => weight < 0) || Math.abs(total(weights) - 1) > SLACK) {
    throw new InputError(
      `${name} must be at least 0 and sum to 1, but run from ${Math.min(...Array.from(weights))} ` +
        `and sum to ${total(weights)}. Divide non-negative weights by their sum.`,
    );
  }
  return weights;
}

function isSymmetric(matrix: Float64Array, size: number): boolean {
  return matrix.every((value, at) => {
    const [i, j] = [Math.floor(at / size), at % size];
    const scale = Math.sqrt(matrix[i * size + i]) * Math.sqrt(matrix[j * size + j]);
    return Math.abs(value - matrix[j * size + i]) <= SLACK * scale;
  });
}

/** Covariances or precisions, which have the same shapes and the same conditions. */
export function readSpreads(nested: unknown, shape: MixtureShape, name: string): Float64Array {
  const { type, count, columns } = shape;
  const values = flatten(nested, covarianceShape(shape), name, LIMITS.square);
  const isBad = (matrix: Float64Array): boolean =>
    !cholesky(matrix, columns) || !isSymmetric(matrix, columns);
  const bad = isDense(type)
    ? matricesOf(values, columns).findIndex(isBad)
    : Math.floor(values.findIndex((value) => value < 1e-250) / (values.length / count));
  if (bad < 0) return values;
  throw new InputError(
    `${type === 'tied' ? name : `${name}[${bad}]`} must be ` +
      `${isDense(type) ? 'symmetric and positive definite' : 'above 0'}. ` +
      `Check it, and that it is laid out for covarianceType '${type}'.`,
  );
}

type Given = Record<'weights' | 'means' | 'covariances', unknown[]>;

export function arrayEntries(): Entries<Given> {
  return { weights: arrayCopy(), means: arrayCopy(), covariances: arrayCopy() };
}

export function readMixture(given: Given, shape: MixtureShape): Mixture {
  checkSize(shape);
  return {
    ...shape,
    weights: readWeights(given.weights, shape.count, 'weights'),
    means: flatten(given.means, [shape.count, shape.columns], 'means'),
    covariances: readSpreads(given.covariances, shape, 'covariances'),
  };
}
