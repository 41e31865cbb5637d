import type { CenterSums, ShiftJob } from '../../core/jobs.js';
import type { WeightedValues } from '../blocks.js';
import { kernelOf } from '../plain/mean-shift.js';
import { centerSums } from './centers.js';
import { Workspace } from './workspace.js';

export function shiftSums(block: WeightedValues, job: ShiftJob): CenterSums {
  const space = new Workspace(block);
  const { reach, decay } = kernelOf(job);
  const points = space.copyOf(job.centers);
  const sums = centerSums(space, job);
  space.eachTile(() => {
    space.kernels.fillPanels();
    space.kernels.addShifts(points, job.count, reach, decay, sums.weight, sums.deviation);
  });
  return sums.read();
}
