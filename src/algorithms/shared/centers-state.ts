import { flatten, toRows, widthOf } from '../../core/arrays.js';
import { InputError, NotFittedError } from '../../core/errors.js';
import type { Centers } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import type { FitOptions } from '../../core/types.js';
import { centersOf, distanceCost } from './distances.js';
import { type Control, type Deferred, reportTo } from './iterate.js';
import type { Fitted } from './model.js';

/** What `onProgress` can read during the fit of a model with centres. */
export interface CenterParameters {
  readonly centers: number[][];
}

export function centerReport(
  onProgress: FitOptions<CenterParameters>['onProgress'],
  maxIter: number,
): Control<Deferred<Centers>>['report'] {
  return reportTo(onProgress, maxIter, async (state: Deferred<Centers>) => {
    const { centers, columns } = await state();
    return { centers: toRows(centers, columns) };
  });
}

/** The fitted state of a model that is a set of centres and some `Results`. */
export interface CentersState<Results> extends Fitted {
  readonly job: Centers;
  readonly parameters: Results & { readonly centers: number[][] };
  /** The training rows' labels. They are not saved, nor kept for a long stream or a cluster. */
  readonly labels?: Int32Array;
}

export function centersState<Results extends object>(
  job: Centers,
  results: Results,
  labels?: Int32Array,
): CentersState<Results> {
  const { columns, centers } = job;
  const describe = (): CentersState<Results>['parameters'] => ({
    centers: toRows(centers, columns),
    ...results,
  });
  return {
    job,
    columns,
    points: centers,
    rowWork: distanceCost(job).work,
    parameters: describe(),
    describe,
    labels,
  };
}

export function trainingLabels({ labels }: CentersState<object>): Int32Array {
  if (labels) return labels;
  throw new NotFittedError(
    'A loaded model holds no labels, nor does one fitted on a cluster, or on a stream of over ' +
      `${LIMITS.streamLabels} rows. Use predict(data).`,
  );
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
