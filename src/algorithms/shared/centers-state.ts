import { flatten, toRows, widthOf } from '../../core/arrays.js';
import { InputError, NotFittedError } from '../../core/errors.js';
import type { CenterStatistics, Centers } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import type { FitOptions } from '../../core/types.js';
import { type Scaling, scaled, unscaled } from '../../data/scaling.js';
import { type Sphere, sphereOf, squaredUnit } from '../../data/sphere.js';
import { centersOf, distanceCost } from './distances.js';
import { type Control, type Deferred, reportTo } from './iterate.js';
import type { Fitted } from './model.js';
import { fromSphere, toSphere } from './spherical.js';

/** What `onProgress` can read during the fit of a model with centres. */
export interface CenterParameters {
  readonly centers: number[][];
}

export function centerReport(
  onProgress: FitOptions<CenterParameters>['onProgress'],
  maxIter: number,
  sphere: Sphere | undefined,
  scaling: Scaling | undefined,
): Control<Deferred<Centers>>['report'] {
  const report = reportTo(onProgress, maxIter, async (state: Deferred<Centers>) => {
    const { centers, columns } = fromSphere(await state(), sphere);
    return { centers: toRows(unscaled(centers, scaling), columns) };
  });
  return (iteration, step) =>
    report?.(iteration, { ...step, objective: squaredUnit(sphere) * step.objective });
}

/** Reports a batch of `partialFit` as a fit of one iteration. */
export function reportBatch(
  onProgress: FitOptions<CenterParameters>['onProgress'],
  moved: Centers,
  { objective: [objective] }: CenterStatistics,
  sphere: Sphere | undefined,
  scaling: Scaling | undefined,
): unknown {
  const step = { state: async (): Promise<Centers> => moved, objective, change: Infinity };
  return centerReport(onProgress, 1, sphere, scaling)?.(1, step);
}

/** The fitted state of a model that is a set of centres and some `Results`. */
export interface CentersState<Results> extends Fitted {
  readonly job: Centers;
  readonly parameters: Results;
  /** As users see them. They are made when first asked for, since there may be millions of numbers. */
  centers(scaling: Scaling | undefined): number[][];
  /** The training rows' labels. They are not saved, nor kept for a long stream or a cluster. */
  readonly labels?: Int32Array;
}

/** The job is made from the centres as they are saved, so that a loaded model has the same bits. */
export function centersState<Results extends object>(
  shown: Centers,
  sphere: Sphere | undefined,
  results: Results,
  labels?: Int32Array,
): CentersState<Results> {
  const { columns, centers } = shown;
  const job = toSphere(shown, sphere, 'centers');
  let rows: number[][] | undefined;
  return {
    job,
    columns,
    points: job.centers,
    rowWork: distanceCost(job).work,
    parameters: results,
    centers: (scaling) => (rows ??= toRows(unscaled(centers, scaling), columns)),
    describe() {
      if (centers.length <= LIMITS.savedValues)
        return { centers: toRows(centers, columns), ...results };
      throw new InputError(
        `JSON holds up to ${LIMITS.savedValues} coordinates of centres, and this model has ` +
          `${centers.length}. Store its centers in a binary file.`,
      );
    },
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

interface PointSettings {
  readonly metric: string;
  readonly nClusters?: number;
  readonly standardize: boolean;
}

/** The same for the points of an option, which come back as a fit has them. */
export function readPoints(
  nested: unknown[],
  name: string,
  { metric, nClusters = nested.length, standardize }: PointSettings,
  dataColumns?: number,
  scaling?: Scaling,
): Centers {
  const sphere = sphereOf(metric);
  const given = readCenters(nested, name, nClusters, sphere === 'haversine' ? 2 : dataColumns);
  // Until the scaling is known, a point has no direction to check.
  if (standardize && !scaling) return given;
  return toSphere({ ...given, centers: scaled(given.centers, scaling) }, sphere, name);
}
