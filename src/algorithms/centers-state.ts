import { flatten, range, toRows, total, widthOf } from '../core/arrays.js';
import { InputError, NotFittedError } from '../core/errors.js';
import type { Centers } from '../core/passes.js';
import { frameAround } from '../data/frame.js';
import { centersOf, distanceCost } from './distances.js';
import type { Fitted } from './model.js';

/** The fitted state of a model that is a set of centres and some `Figures`. */
export interface CentersState<Figures> extends Fitted, Centers {
  readonly parameters: Figures & { readonly centers: number[][] };
  /** Of the training rows. A loaded model has none. */
  readonly labels?: Int32Array;
}

export function centersState<Figures extends object>(
  job: Centers,
  figures: Figures,
  labels?: Int32Array,
): CentersState<Figures> {
  const { count, columns, centers } = job;
  const columnOf = (d: number): number[] => range(count).map((k) => centers[k * columns + d]);
  const mean = Float64Array.from(range(columns), (d) => total(columnOf(d)) / count);
  const spread = total(centers.map((value, at) => (value - mean[at % columns]) ** 2)) / count;
  return {
    ...job,
    frame: frameAround({ mean, variance: mean.map(() => spread) }),
    rowWork: distanceCost(job).work,
    parameters: { centers: toRows(centers, columns), ...figures },
    labels,
  };
}

export function trainingLabels({ labels }: CentersState<object>): Int32Array {
  if (labels) return labels;
  throw new NotFittedError('A loaded model holds no labels, which a fit makes. Use predict(data).');
}

/** Checks a user's `count` points, against the data's number of columns once that is known. */
export function readCenters(
  nested: unknown,
  name: string,
  count: number,
  columns: number = widthOf(nested),
): Centers {
  const centers = flatten(nested, [count, columns], name);
  if (count === 0) throw new InputError(`${name} is empty. Give at least one point.`);
  return centersOf(centers, columns);
}
