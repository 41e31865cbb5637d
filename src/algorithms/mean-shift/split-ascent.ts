import { concatenate, largest } from '../../core/arrays.js';
import type { ShiftJob } from '../../core/jobs.js';
import { together } from '../../core/task.js';
import { MemoryRows } from '../../sources/memory-rows.js';
import { Ascent, type SettledPoints } from './ascent.js';

/** The moving points, as one ascent for each device. Points climb alone, so no sums are shared. */
export class SplitAscent {
  private readonly ascents: Ascent[] = [];
  /** With several devices, each holds all the rows. */
  private readonly copies: MemoryRows[] = [];

  private constructor(
    private readonly points: Float64Array,
    private readonly columns: number,
  ) {}

  static async start(
    data: MemoryRows,
    points: Float64Array,
    kernel: Pick<ShiftJob, 'bandwidth' | 'flat'>,
    tol: number,
  ): Promise<SplitAscent> {
    const { table, frame, backends, task } = data;
    const split = new SplitAscent(points, table.columns);
    try {
      for (const backend of backends.length > 1 ? backends : []) {
        split.copies.push(await MemoryRows.load(table, frame, [backend], task));
      }
    } catch (error) {
      split.release();
      throw error;
    }
    const border = (i: number): number =>
      table.columns * Math.ceil(((points.length / table.columns) * i) / backends.length);
    backends.forEach((_, i) => {
      const own = points.subarray(border(i), border(i + 1));
      split.ascents.push(new Ascent(split.copies[i] ?? data, own, kernel, tol));
    });
    return split;
  }

  release(): void {
    for (const copy of this.copies) copy.release();
  }

  get positions(): SettledPoints {
    const densities = concatenate(this.ascents.map(({ positions }) => positions.densities));
    return { columns: this.columns, points: this.points, densities };
  }

  /** Moves the points of every device once, and returns the longest move. */
  async shift(): Promise<number> {
    return largest(await together(this.ascents.map((ascent) => ascent.shift())));
  }
}
