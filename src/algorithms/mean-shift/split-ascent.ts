import { largest } from '../../core/arrays.js';
import { together } from '../../core/task.js';
import { MemoryRows } from '../../sources/memory-rows.js';
import { Ascent, type AscentSettings, type SettledPoints } from './ascent.js';

/** The moving points, as one ascent for each device. Points climb alone, so no sums are shared. */
export class SplitAscent {
  private readonly ascents: Ascent[] = [];
  /** With several devices, each holds all the rows. */
  private readonly copies: MemoryRows[] = [];

  private constructor(private readonly settled: SettledPoints) {}

  static async start(
    data: MemoryRows,
    points: Float64Array,
    settings: AscentSettings,
  ): Promise<SplitAscent> {
    const { table, frame, backends, task } = data;
    const { columns } = table;
    const densities = new Float64Array(points.length / columns);
    const split = new SplitAscent({ columns, points, densities });
    try {
      for (const backend of backends.length > 1 ? backends : []) {
        split.copies.push(await MemoryRows.load(table, frame, [backend], task));
      }
    } catch (error) {
      split.release();
      throw error;
    }
    const border = (i: number): number => Math.ceil((densities.length * i) / backends.length);
    backends.forEach((_, i) => {
      const [first, end] = [border(i), border(i + 1)];
      const own = {
        columns,
        points: points.subarray(first * columns, end * columns),
        densities: densities.subarray(first, end),
      };
      split.ascents.push(new Ascent(split.copies[i] ?? data, own, settings));
    });
    return split;
  }

  release(): void {
    for (const copy of this.copies) copy.release();
  }

  /** Unless the points are watched, this holds only once they have all settled or made their last move. */
  get positions(): SettledPoints {
    for (const ascent of this.ascents) ascent.catchUp();
    return this.settled;
  }

  /** Moves the points of every device once, and returns the longest move. */
  async shift(): Promise<number> {
    return largest(await together(this.ascents.map((ascent) => ascent.shift())));
  }
}
