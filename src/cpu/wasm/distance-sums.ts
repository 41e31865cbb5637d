import type { DistanceSumsJob } from '../../core/jobs.js';
import { squaredUnit } from '../../data/sphere.js';
import type { WeightedValues } from '../blocks.js';
import { sumsOfDistances } from '../plain/distance-sums.js';
import { distances, measurer } from './centers.js';
import { Workspace } from './workspace.js';

export function distanceSums(block: WeightedValues, job: DistanceSumsJob): Float64Array {
  const { count, metric, sphere } = job;
  // There is no vector arcsine.
  if (sphere === 'haversine') return sumsOfDistances(distances(block, job), job);
  const space = new Workspace(block);
  const [lines, sums] = [space.lines(count), space.lines()];
  const weights = space.copyOf(job.weights.map((weight) => weight * squaredUnit(sphere)));
  const measure = measurer(space, job, lines);
  return space.collect(sums, 1, () => {
    measure();
    space.view(sums, space.tileRows).fill(0);
    space.kernels.addLines(lines, count, weights, !sphere && !metric?.manhattan, sums);
  });
}
