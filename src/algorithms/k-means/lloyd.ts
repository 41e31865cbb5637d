import { indexOfLargest, range, rowOf, total } from '../../core/arrays.js';
import type { CenterStatistics, Centers } from '../../core/jobs.js';
import { distances } from '../../cpu/plain/centers.js';
import type { Summary } from '../../data/table.js';
import type { Rows } from '../../sources/rows.js';
import { centersOf } from '../shared/distances.js';
import { type Control, iterate, type Outcome, type Step } from '../shared/iterate.js';
import { farthestRows } from './farthest.js';
import { lloydPass } from './pass.js';

/** Each centre moves to the mean of its rows. One that has none joins the heaviest. */
function means(
  { columns, centers }: Centers,
  { weight, deviation }: CenterStatistics,
): Float64Array {
  const heaviest = indexOfLargest(weight);
  const moved = new Float64Array(centers.length);
  for (let own = 0; own < weight.length; own++) {
    const k = weight[own] > 0 ? own : heaviest;
    for (let d = 0; d < columns; d++) {
      moved[own * columns + d] = centers[k * columns + d] + deviation[k * columns + d] / weight[k];
    }
  }
  return moved;
}

function squaredMoves(from: Float64Array, to: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < from.length; at++) sum += (to[at] - from[at]) ** 2;
  return sum;
}

/** The share of the inertia that moving the centres takes away. */
function relativeGain(job: Centers, moved: Float64Array, sums: CenterStatistics): number {
  const { columns, centers, metric } = job;
  const [inertia] = sums.objective;
  const gains = sums.weight.map((weight, k) => {
    const from = centersOf(rowOf(centers, k, columns), columns, metric);
    const [squaredMove] = distances({ values: rowOf(moved, k, columns) }, from);
    // An empty cluster that moves has found rows, and what they gain is not known yet.
    return weight === 0 && squaredMove > 0 ? inertia : weight * squaredMove;
  });
  return inertia > 0 ? total(gains) / inertia : 0;
}

/** scikit-learn's rule is trusted while it stops no fit that still gains this many times `tol`. */
const MOST_SLACK = 10;

/**
 * scikit-learn measures the centres' squared moves against the columns' mean variance. One far row
 * can make that variance so large that any move passes, and then the gain must be small too.
 */
function changeOf(
  { variance, totalWeight }: Summary,
  job: Centers,
  moved: Float64Array,
  sums: CenterStatistics,
): number {
  if (job.metric) return relativeGain(job, moved, sums);
  const meanVariance = total(variance) / job.columns;
  if (meanVariance === 0) return 0;
  const change = squaredMoves(job.centers, moved) / meanVariance;
  const isLoose = (meanVariance * totalWeight) / job.count > MOST_SLACK * sums.objective[0];
  return isLoose ? Math.max(change, relativeGain(job, moved, sums)) : change;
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

/** Lloyd, "Least squares quantization in PCM" (1982): assign the rows, then move each centre to their mean. */
export function lloyd(
  data: Rows,
  start: Centers,
  control: Control<Centers>,
): Promise<Outcome<Centers>> {
  const step = async (job: Centers): Promise<Step<Centers>> => {
    const sums = await data.sum(lloydPass, job);
    const empty = range(job.count).filter((k) => sums.weight[k] === 0);
    const centers = empty.length > 0 ? await reseed(data, job, sums, empty) : means(job, sums);
    const change = changeOf(data.summary, job, centers, sums);
    return { state: { ...job, centers }, objective: sums.objective[0], change };
  };
  return iterate(start, step, control);
}
