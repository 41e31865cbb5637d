import type { Dataset } from '../../backends/dataset.js';
import { range } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import { pickRows } from '../../data/table.js';
import { centersOf, findNearest } from '../distances.js';
import { squaredReach } from './pass.js';
import type { Positions } from './swarm.js';

/** The host compares this many points with each other in a round. The back end does the rest. */
const ROUND = 256;

export interface Modes {
  readonly centers: Float64Array;
  /** The mode that each point merged into, or −1 if no row was near it. */
  readonly ofPoint: Int32Array;
}

/** The densest first, and then by coordinates, the largest first: scikit-learn's order. */
function byDensity({ columns, points, densities }: Positions): number[] {
  return range(densities.length)
    .filter((point) => densities[point] > 0)
    .sort((a, b) => {
      let order = densities[b] - densities[a];
      for (let d = 0; order === 0 && d < columns; d++)
        order = points[b * columns + d] - points[a * columns + d];
      return order;
    });
}

/** Keeps each settled point, in order, unless one that was kept before it is within the bandwidth. */
export async function mergeModes(
  data: Dataset,
  positions: Positions,
  bandwidth: number,
): Promise<Modes> {
  const { columns, points, densities } = positions;
  const all = { columns, values: points };
  const ofPoint = new Int32Array(densities.length).fill(-1);
  const reach = squaredReach(data, bandwidth);
  const kept: number[] = [];
  const areNear = (a: number, b: number): boolean => {
    let squared = 0;
    for (let d = 0; d < columns; d++)
      squared += (points[a * columns + d] - points[b * columns + d]) ** 2;
    return squared <= reach;
  };
  let waiting = byDensity(positions);
  if (waiting.length === 0) {
    throw new InputError(
      `No row is near any seed, at a bandwidth of ${bandwidth}. Raise bandwidth, or use other seeds.`,
    );
  }
  const ordered = waiting.slice();
  await data.beside(pickRows(all, ordered), undefined, async (settled) => {
    while (waiting.length > 0) {
      const first = kept.length;
      for (const point of waiting.slice(0, ROUND)) {
        let mode = first;
        while (mode < kept.length && !areNear(point, kept[mode])) mode++;
        if (mode === kept.length) kept.push(point);
        ofPoint[point] = mode;
      }
      if (waiting.length <= ROUND) return;
      // Repeating them up to a power of two keeps the number of compiled kernels small.
      const fresh = kept.slice(first);
      const repeated = range(2 ** Math.ceil(Math.log2(fresh.length))).map(
        (i) => fresh[i % fresh.length],
      );
      const { labels, distances } = await findNearest(
        settled,
        centersOf(pickRows(all, repeated), columns),
      );
      waiting = [];
      for (let i = 0; i < ordered.length; i++) {
        const point = ordered[i];
        if (ofPoint[point] >= 0) continue;
        if (distances[i] <= reach) ofPoint[point] = first + labels[i];
        else waiting.push(point);
      }
    }
  });
  return { centers: pickRows(all, kept), ofPoint };
}
