import { concatenate, flatten, isList, range } from '../../core/arrays.js';
import { count, describe, InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { type Layout, layoutOf } from '../../data/layout.js';
import { scaled } from '../../data/scaling.js';
import { COVARIANCE_MODELS } from './covariance-models.js';
import { type Mixture } from './mixture.js';
import { Regression } from './regression.js';

function refusal(problem: string): InputError {
  return new InputError(`GaussianMixture.conditional: ${problem}.`);
}

function readIndices(indices: ArrayLike<number>, columns: number): number[] {
  if (!isList(indices)) {
    throw refusal(`indices is ${describe(indices)}. Give an array of column numbers, such as [0]`);
  }
  const given = Array.from(indices);
  given.forEach((index, at) => {
    if (!Number.isInteger(index) || index < 0 || index >= columns) {
      throw refusal(
        `indices[${at}] is ${describe(index)}, but the model has ${count(columns, 'column')}. ` +
          `Give whole numbers from 0 to ${columns - 1}`,
      );
    }
    if (given.indexOf(index) < at) throw refusal(`indices has ${index} twice. Give it once`);
  });
  if (given.length === columns) {
    throw refusal(
      'indices names every column, so none is left to describe. Leave one out, or for the ' +
        'density of a whole row, use scoreSamples',
    );
  }
  return given;
}

/** The mixture over the other columns, in their order, given the `values` of columns `indices`. */
export function conditionalMixture(
  mixture: Mixture,
  layout: Layout,
  indices: ArrayLike<number>,
  values: ArrayLike<number>,
): { mixture: Mixture; layout: Layout } {
  const { model, columns } = mixture;
  const given = readIndices(indices, columns);
  if (isList(values) && values.length !== given.length) {
    throw refusal(
      `indices names ${count(given.length, 'column')}, but values has ${values.length}. ` +
        'Give one value for each',
    );
  }
  const rest = range(columns).filter((d) => given.indexOf(d) < 0);
  const row = new Float64Array(columns);
  flatten(values, [given.length], 'values', LIMITS.magnitude).forEach((value, at) => {
    row[given[at]] = value;
  });
  const regression = new Regression(mixture);
  regression.factorize(given, rest);
  regression.condition(scaled(row, layout.scaling), 0);
  const ofRest = (matrix: Float64Array): Float64Array =>
    concatenate(
      range(mixture.count).map((m) => Float64Array.from(rest, (d) => matrix[m * columns + d])),
    );
  const means = ofRest(regression.means);
  if (!means.every((mean) => Math.abs(mean) <= LIMITS.mean)) {
    throw refusal(`the values put a mean beyond ±${LIMITS.mean}. Check them, and their units`);
  }
  let { covariances } = mixture;
  if (model.dense) covariances = regression.denseCovariances();
  else if (!model.round) covariances = ofRest(covariances);
  // What the components had in common, their parts need not.
  const freed = model.isConstrained ? COVARIANCE_MODELS[model.basic] : model;
  const { weights } = regression;
  const { noise } = mixture;
  return {
    mixture: {
      model: freed,
      count: mixture.count,
      columns: rest.length,
      weights: weights.slice(0, mixture.count),
      means,
      covariances,
      noise: noise && {
        weight: weights[mixture.count],
        center: Float64Array.from(rest, (d) => noise.center[d]),
        widths: Float64Array.from(rest, (d) => noise.widths[d]),
      },
    },
    layout: layoutOf(layout, rest),
  };
}
