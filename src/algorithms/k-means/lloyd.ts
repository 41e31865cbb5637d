import { indexOfLargest, range, rowOf, total } from '../../core/arrays.js';
import type { CenterStatistics, Centers } from '../../core/jobs.js';
import { distances } from '../../cpu/plain/centers.js';
import type { Summary } from '../../data/table.js';
import type { Rows } from '../../sources/rows.js';
import { centersOf } from '../shared/distances.js';
import {
  type Control,
  type Deferred,
  type IterationForms,
  Iterations,
  type Outcome,
  type Step,
} from '../shared/iterate.js';
import { normalize } from '../shared/spherical.js';
import { weightedMeans } from '../shared/weighted-sums.js';
import { farthestRows } from './farthest.js';
import { type Means, RunningSums } from './running-sums.js';
import { lloydSums } from './sums.js';
import { type LloydMoves, lloydOnDevice } from './tuned.js';
import { lloydOnFilled } from './tuned-gaps.js';

/** Each centre moves to the mean of its rows. One that has none joins the heaviest. */
function means({ columns, centers }: Centers, sums: CenterStatistics): Float64Array {
  const moved = weightedMeans(centers, sums);
  const heaviest = rowOf(moved, indexOfLargest(sums.weight), columns);
  sums.weight.forEach((weight, k) => {
    if (weight === 0) moved.set(heaviest, k * columns);
  });
  return moved;
}

/** Each centre's squared move, in the metric. */
function squaredMovesOf({ columns, centers, metric }: Centers, moved: Float64Array): Float64Array {
  const moves = new Float64Array(moved.length);
  for (let at = 0; at < moves.length; at++) moves[at] = moved[at] - centers[at];
  const origin = new Float64Array(columns);
  const { whitening } = metric ?? {};
  const aboutZero = { ...metric, whitening: whitening && { ...whitening, origin } };
  return distances({ values: moves }, centersOf(origin, columns, aboutZero));
}

/** The share of the inertia that moving the centres takes away. */
function relativeGain({ inertia, weights, squaredMoves }: LloydMoves): number {
  // An empty cluster that moves has found rows, and what they gain is not known yet.
  const gains = squaredMoves.map((move, k) =>
    weights[k] === 0 && move > 0 ? inertia : weights[k] * move,
  );
  return inertia > 0 ? total(gains) / inertia : 0;
}

/** scikit-learn's rule is trusted while it stops no fit that still gains this many times `tol`. */
const MOST_SLACK = 10;

/**
 * scikit-learn measures the centres' squared moves against the columns' mean variance. One far row
 * can make that variance so large that any move passes, and then the gain must be small too.
 */
function changeOf({ variance, totalWeight }: Summary, job: Centers, moves: LloydMoves): number {
  if (job.metric) return relativeGain(moves);
  const meanVariance = total(variance) / job.columns;
  if (meanVariance === 0) return 0;
  const change = total(moves.squaredMoves) / meanVariance;
  const isLoose = (meanVariance * totalWeight) / job.count > MOST_SLACK * moves.inertia;
  return isLoose ? Math.max(change, relativeGain(moves)) : change;
}

/** As in scikit-learn, the rows farthest from their centres leave them to found the empty clusters. */
async function reseed(
  data: Rows,
  job: Centers,
  sums: CenterStatistics,
  empty: number[],
): Promise<Float64Array> {
  const { columns } = job;
  const founders = await farthestRows(data, job, empty.length);
  for (const { values, weight, label: k } of founders) {
    // Taking all of a cluster's rows would leave rounding errors as its sums.
    if (weight > 0.999 * sums.weight[k]) continue;
    sums.weight[k] -= weight;
    for (let d = 0; d < columns; d++) {
      sums.deviation[k * columns + d] -= weight * (values[d] - job.centers[k * columns + d]);
    }
  }
  const centers = means(job, sums);
  founders.forEach(({ values }, n) => {
    centers.set(values, empty[n] * columns);
  });
  return centers;
}

/** One iteration, from sums over all the rows. */
async function summedMeans(data: Rows, job: Centers): Promise<Means> {
  const sums = await lloydSums(data, job);
  const empty = range(job.count).filter((k) => sums.weight[k] === 0);
  const centers = empty.length > 0 ? await reseed(data, job, sums, empty) : means(job, sums);
  return { centers, weights: sums.weight, inertia: sums.objective[0] };
}

/** Lloyd, "Least squares quantization in PCM" (1982): assign the rows, then move each centre to their mean. */
export function lloyd(
  data: Rows,
  start: Centers,
  control: Control<Deferred<Centers>>,
): Promise<Outcome<Centers>> {
  const { sphere } = data.summary;
  const running = RunningSums.of(data, start);
  const change = (moves: LloydMoves): number => changeOf(data.summary, start, moves);
  const onHost = async (job: Centers): Promise<Step<Centers>> => {
    const found = (await running?.meansAt(job)) ?? (await summedMeans(data, job));
    const { inertia, weights } = found;
    const centers = normalize(found.centers, job, sphere);
    const moves = { inertia, weights, squaredMoves: squaredMovesOf(job, centers) };
    return { state: { ...job, centers }, objective: inertia, change: change(moves) };
  };
  const onDevice: IterationForms<Centers>['onDevice'] = (job, target, _, filling) => {
    if (filling) return lloydOnFilled(job, target, filling, change);
    return lloydOnDevice(job, target, change, { sphere });
  };
  const forms = { onHost, onDevice, takesGaps: !start.metric };
  return new Iterations(data, start, forms, control).run(control.report);
}
