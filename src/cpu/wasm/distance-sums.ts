import { roundUp, total } from '../../core/arrays.js';
import type { DistanceSumsJob } from '../../core/jobs.js';
import { squaredUnit } from '../../data/sphere.js';
import type { WeightedValues } from '../blocks.js';
import { sumsOfDistances } from '../plain/distance-sums.js';
import { distances } from './centers.js';
import { Workspace } from './workspace.js';

/**
 * The points as the loop takes them, about their weighted mean. Products then misplace a point by at
 * most 1e-7 of its distance from that mean, and no row's sum is under half the sum of those distances.
 */
function packed(job: DistanceSumsJob): { points: Float64Array; origin: Float64Array } {
  const { count, columns, centers, weights, sphere } = job;
  const whole = total(weights) || 1;
  const origin = centers.slice(0, columns);
  for (let k = 0; k < count; k++) {
    const share = weights[k] / whole;
    for (let d = 0; d < columns; d++) origin[d] += share * (centers[k * columns + d] - centers[d]);
  }
  const points = new Float64Array(roundUp(count, 2) * (columns + 2));
  for (let k = 0, at = 0; k < count; k++) {
    let square = 0;
    for (let d = 0; d < columns; d++) {
      const gap = centers[k * columns + d] - origin[d];
      points[at++] = -2 * gap;
      square += gap * gap;
    }
    points[at++] = square;
    points[at++] = weights[k] * squaredUnit(sphere);
  }
  return { points, origin };
}

export function distanceSums(block: WeightedValues, job: DistanceSumsJob): Float64Array {
  const { count, metric, sphere } = job;
  const isEuclidean = !(metric?.manhattan || metric?.scales || metric?.whitening);
  if (!isEuclidean || sphere === 'haversine') return sumsOfDistances(distances(block, job), job);
  const space = new Workspace(block);
  const { kernels } = space;
  const given = packed(job);
  const [points, origin] = [space.copyOf(given.points), space.copyOf(given.origin)];
  const [squares, sums] = [space.lines(), space.lines()];
  return space.collect(sums, 1, () => {
    kernels.fillPanels();
    kernels.sumDistances(points, count, origin, !sphere, squares, sums);
  });
}
