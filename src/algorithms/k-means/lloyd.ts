import type { Rows } from '../../backends/rows.js';
import { indexOfLargest, range, total } from '../../core/arrays.js';
import type { CenterStatistics, Centers } from '../../core/passes.js';
import { type Control, iterate, type Outcome, type Step } from '../iterate.js';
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

/** Lloyd's algorithm. `tol` bounds the centres' squared moves, over the columns' mean variance. */
export function lloyd(
  data: Rows,
  start: Centers,
  control: Control<Centers>,
): Promise<Outcome<Centers>> {
  const meanVariance = total(data.summary.variance) / start.columns;
  const step = async (job: Centers): Promise<Step<Centers>> => {
    const sums = await data.sum(lloydPass, job);
    const empty = range(job.count).filter((k) => sums.weight[k] === 0);
    const centers = empty.length > 0 ? await reseed(data, job, sums, empty) : means(job, sums);
    const change = meanVariance > 0 ? squaredMoves(job.centers, centers) / meanVariance : 0;
    return { state: { ...job, centers }, objective: sums.objective[0], change };
  };
  return iterate(start, step, control);
}
