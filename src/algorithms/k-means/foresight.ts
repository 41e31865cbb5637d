import type { Foresight } from '../../backends/backend.js';
import type { Sphere } from '../../data/sphere.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import { centersOf, nearestPass } from '../shared/distances.js';
import { lloydOnDevice } from './tuned.js';

/** Making a larger job takes the host longer than compiling ahead would save. */
export const MOST_FORESEEN_VALUES = 2 ** 21;

/** What the seeding runs, and then Lloyd's algorithm. */
export function foreseeKMeans(
  count: number,
  target: Target,
  sphere?: Sphere,
): ReturnType<Foresight> {
  const columns = target.frame.origin.length;
  if (count * columns > MOST_FORESEEN_VALUES) return [];
  const job = centersOf(new Float64Array(count * columns), columns);
  return [nearestPass.wgsl?.(job, target), lloydOnDevice(job, target, () => 0, { sphere })];
}
