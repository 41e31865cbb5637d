import * as v from 'valibot';
import { addStatistics } from '../../backends/pass.js';
import { dot, largest, range, rowOf, runningTotals, total } from '../../core/arrays.js';
import type { Centers, Statistics } from '../../core/jobs.js';
import { floats, manyCentersSchema, statisticsSchema } from '../../core/message-schemas.js';
import type { Schema } from '../../core/schema.js';
import type { Task } from '../../core/task.js';
import { distances } from '../../cpu/plain/centers.js';
import { inSlices, valueAt } from '../../data/grid.js';
import type { Query, Rows } from '../../sources/rows.js';
import { centersOf, nearestLabels } from '../shared/distances.js';
import { scaledUp } from '../shared/observed-sums.js';
import { weightedMeans } from '../shared/weighted-sums.js';
import type { Division } from './labels.js';

interface DispersionJob {
  /** Each row's cluster, or the centres of which the nearest is. */
  readonly by: Float64Array | Centers;
  /** K×D. */
  readonly anchors: Float64Array;
}

/** For each cluster, with δ = x − anchor: Σw, Σwδ, Σw‖δ‖, Σw‖δ‖², and the weight of each column's gaps. */
type DispersionSums = Statistics<'weight' | 'deviation' | 'distance' | 'square' | 'missed'>;

function lengthsOf(
  { length }: Float64Array,
  columns: number,
): Record<keyof DispersionSums, number> {
  const count = length / columns;
  return { weight: count, deviation: length, distance: count, square: count, missed: length };
}

function noSums(anchors: Float64Array, columns: number): DispersionSums {
  const perCluster = (): Float64Array => new Float64Array(anchors.length / columns);
  const [deviation, missed] = [0, 0].map(() => new Float64Array(anchors.length));
  return { weight: perCluster(), deviation, missed, distance: perCluster(), square: perCluster() };
}

export const dispersionQuery: Query<DispersionJob, DispersionSums> = {
  name: 'dispersion',
  jobSchema: (part) =>
    v.pipe(
      v.strictObject({
        by: v.union([floats(part.rows), manyCentersSchema(part)]),
        anchors: floats(),
      }),
      v.check(({ anchors }) => anchors.length % part.columns === 0),
    ),
  answerSchema: ({ anchors }, { columns }) =>
    statisticsSchema(lengthsOf(anchors, columns)) as Schema<DispersionSums>,
  async answer(part, { by, anchors }) {
    const { table, task } = part;
    const { columns, weights } = table;
    const labels = by instanceof Float64Array ? by : await nearestLabels(part, by);
    const sums = noSums(anchors, columns);
    await inSlices(table, task, (first, end) => {
      for (let row = first; row < end; row++) {
        const [k, weight] = [labels[row], weights[row]];
        let [square, seen] = [0, columns];
        for (let d = 0, at = k * columns; d < columns; d++, at++) {
          const gap = valueAt(table, row, d) - anchors[at];
          if (Number.isNaN(gap)) {
            sums.missed[at] += weight;
            seen--;
          } else {
            sums.deviation[at] += weight * gap;
            square += gap * gap;
          }
        }
        if (seen > 0) square *= columns / seen;
        sums.weight[k] += weight;
        sums.distance[k] += weight * Math.sqrt(square);
        sums.square[k] += weight * square;
      }
    });
    return sums;
  },
};

/** How the rows lie about their clusters' centroids. Clusters with no weight are left out. */
export interface Dispersion extends Omit<DispersionSums, 'deviation' | 'missed'> {
  readonly centroids: Centers;
}

/** Two sweeps: one finds the centroids, and one measures from them. */
export async function dispersionOf(data: Rows, clusters: Division | Centers): Promise<Dispersion> {
  const { columns, mean } = data.summary;
  const ends = runningTotals(data.parts.map(({ rows }) => rows));
  const divisionOf = (part: number): DispersionJob['by'] => {
    if (!('labels' in clusters)) return clusters;
    const { rows } = data.parts[part];
    return new Float64Array(rows).map((_, i) => clusters.labels[ends[part] - rows + i]);
  };
  const sumAbout = async (anchors: Float64Array): Promise<DispersionSums> => {
    const sums = noSums(anchors, columns);
    await data.ask(
      dispersionQuery,
      (part) => ({ by: divisionOf(part), anchors }),
      (part) => addStatistics(sums, part),
    );
    return sums;
  };
  const middle = new Float64Array(clusters.count * columns).map((_, at) => mean[at % columns]);
  const centroids = weightedMeans(middle, scaledUp(await sumAbout(middle), false));
  const { weight, distance, square } = await sumAbout(centroids);
  const isUsed = (_: number, k: number): boolean => weight[k] > 0;
  const used = centroids.filter((_, at) => weight[Math.floor(at / columns)] > 0);
  return {
    centroids: centersOf(used, columns),
    weight: weight.filter(isUsed),
    distance: distance.filter(isUsed),
    square: square.filter(isUsed),
  };
}

/**
 * Caliński and Harabasz, "A dendrite method for cluster analysis" (1974): the variance between the
 * clusters over that within them, each per degree of freedom. `mean` is that of all rows.
 */
export function varianceRatio(
  { centroids, weight, square }: Dispersion,
  mean: Float64Array,
): number {
  const [k, n, within] = [centroids.count, total(weight), total(square)];
  if (k < 2 || n <= k) return NaN;
  const between = dot(weight, distances({ values: mean }, centroids));
  return within === 0 ? Infinity : between / (k - 1) / (within / (n - k));
}

/**
 * Davies and Bouldin, "A cluster separation measure" (1979): the mean, over the clusters, of the
 * largest ratio of two clusters' radii to the distance between them.
 */
export async function meanSimilarity(
  { centroids, weight, distance }: Dispersion,
  task: Task,
): Promise<number> {
  const { count, columns, centers } = centroids;
  if (count < 2) return NaN;
  const radii = distance.map((sum, k) => sum / weight[k]);
  let sum = 0;
  for (const k of range(count)) {
    await task.checkpoint();
    const squares = distances({ values: rowOf(centers, k, columns) }, centroids);
    sum += largest(squares.map((gap, j) => (gap > 0 ? (radii[k] + radii[j]) / Math.sqrt(gap) : 0)));
  }
  return sum / count;
}
