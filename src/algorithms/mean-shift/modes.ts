import { range } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import { pickRows } from '../../data/table.js';
import { MemoryRows } from '../../sources/memory-rows.js';
import { using } from '../../sources/rows.js';
import { centersOf, findNearest } from '../shared/distances.js';
import type { SettledPoints } from './ascent.js';
import { squaredReach } from './pass.js';

/** The host alone may compare each point with this many modes, on average. */
const HOST_SWEEPS = 32;

/** After that it compares this many points with each other in a round. The back end does the rest. */
const ROUND = 256;

export interface Modes {
  readonly centers: Float64Array;
  /** The mode that each point merged into, or −1 if no row was near it. */
  readonly ofPoint: Int32Array;
}

/** Keeps each settled point, densest first, unless one that was kept before it is within reach. */
class Merger {
  readonly kept: number[] = [];
  readonly ofPoint: Int32Array;

  constructor(
    private readonly positions: SettledPoints,
    private readonly reach: number,
  ) {
    this.ofPoint = new Int32Array(positions.densities.length).fill(-1);
  }

  /** The densest first, and then by coordinates, the largest first: scikit-learn's order. */
  private compare(a: number, b: number): number {
    const { columns, points, densities } = this.positions;
    let order = densities[b] - densities[a];
    for (let d = 0; order === 0 && d < columns; d++) {
      order = points[b * columns + d] - points[a * columns + d];
    }
    return order;
  }

  private firstOf(waiting: Int32Array): number {
    const { densities } = this.positions;
    let first = waiting[0];
    for (let i = 1; i < waiting.length; i++) {
      const point = waiting[i];
      if (densities[point] >= densities[first] && this.compare(point, first) < 0) first = point;
    }
    return first;
  }

  coordinates(chosen: ArrayLike<number>): Float64Array {
    return pickRows({ columns: this.positions.columns, values: this.positions.points }, chosen);
  }

  /** Keeps the first in order, and merges those near it. Returns the others, in the same array. */
  sweep(waiting: Int32Array): Int32Array {
    const { ofPoint, reach } = this;
    const { columns, points } = this.positions;
    const first = this.firstOf(waiting);
    const mode = this.kept.length;
    let left = 0;
    for (let i = 0; i < waiting.length; i++) {
      const point = waiting[i];
      let squared = 0;
      for (let d = 0; d < columns; d++) {
        const gap = points[point * columns + d] - points[first * columns + d];
        squared += gap * gap;
      }
      if (squared <= reach) ofPoint[point] = mode;
      else waiting[left++] = point;
    }
    this.kept.push(first);
    return waiting.subarray(0, left);
  }

  /** Where the modes are many, sweeping all points for each would be quadratic work on the host. */
  async inRounds(data: MemoryRows, unordered: Int32Array): Promise<void> {
    const { kept, ofPoint } = this;
    const ordered = Array.from(unordered).sort((a, b) => this.compare(a, b));
    await using(MemoryRows.beside(data, this.coordinates(ordered)), async (settled) => {
      for (let waiting = ordered; waiting.length > 0; ) {
        const first = kept.length;
        let round: Int32Array = Int32Array.from(waiting.slice(0, ROUND));
        while (round.length > 0) round = this.sweep(round);
        if (waiting.length <= ROUND) return;
        // Repeating them up to a power of two keeps the number of compiled kernels small.
        const fresh = kept.slice(first);
        const size = 2 ** Math.ceil(Math.log2(fresh.length));
        const repeated = this.coordinates(range(size).map((i) => fresh[i % fresh.length]));
        const nearest = await findNearest(settled, centersOf(repeated, this.positions.columns));
        ordered.forEach((point, i) => {
          if (ofPoint[point] >= 0 || nearest.distances[i] > this.reach) return;
          ofPoint[point] = first + nearest.labels[i];
        });
        waiting = waiting.filter((point) => ofPoint[point] < 0);
      }
    });
  }
}

function nearSomeRow(densities: Float64Array): Int32Array {
  const points = new Int32Array(densities.length);
  let size = 0;
  for (let point = 0; point < densities.length; point++) {
    if (densities[point] > 0) points[size++] = point;
  }
  return points.subarray(0, size);
}

export async function mergeModes(
  data: MemoryRows,
  positions: SettledPoints,
  bandwidth: number,
): Promise<Modes> {
  const merger = new Merger(positions, squaredReach(data, bandwidth));
  let waiting = nearSomeRow(positions.densities);
  if (waiting.length === 0) {
    throw new InputError(
      `No row is near any seed, at a bandwidth of ${bandwidth}. Raise bandwidth, or use other seeds.`,
    );
  }
  for (let budget = HOST_SWEEPS * waiting.length; waiting.length > 0 && budget > 0; ) {
    await data.task.checkpoint();
    budget -= waiting.length;
    waiting = merger.sweep(waiting);
  }
  if (waiting.length > 0) await merger.inRounds(data, waiting);
  return { centers: merger.coordinates(merger.kept), ofPoint: merger.ofPoint };
}
