import { concatenate, largest } from '../../core/arrays.js';
import type { ShiftJob } from '../../core/passes.js';
import { together } from '../../core/task.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { type Positions, Swarm } from './swarm.js';

/** The moving points, as one swarm for each device. Points climb alone, so no sums are shared. */
export class Flock {
  private readonly columns: number;
  private readonly swarms: Swarm[];

  constructor(
    copies: readonly MemoryRows[],
    private readonly points: Float64Array,
    kernel: Pick<ShiftJob, 'bandwidth' | 'flat'>,
    tol: number,
  ) {
    const { columns } = copies[0].table;
    const border = (i: number): number =>
      columns * Math.ceil(((points.length / columns) * i) / copies.length);
    this.columns = columns;
    this.swarms = copies.map(
      (data, i) => new Swarm(data, points.subarray(border(i), border(i + 1)), kernel, tol),
    );
  }

  get positions(): Positions {
    const densities = concatenate(this.swarms.map(({ positions }) => positions.densities));
    return { columns: this.columns, points: this.points, densities };
  }

  /** Moves every swarm once, and returns the longest move. */
  async shift(): Promise<number> {
    return largest(await together(this.swarms.map((swarm) => swarm.shift())));
  }
}
