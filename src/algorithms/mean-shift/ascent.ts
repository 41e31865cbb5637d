import { range, total } from '../../core/arrays.js';
import type { CenterSums, ShiftJob, ShiftShape } from '../../core/jobs.js';
import { pickRows } from '../../data/table.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { DeviceAscent, roomOnDevice, type Trajectories } from './device-ascent.js';
import { shiftPass } from './pass.js';

/** The points of one pass. With the tiles of rows, this bounds every launch and every tensor. */
function batchSize(columns: number): number {
  return Math.min(8192, Math.ceil(2 ** 15 / columns));
}

/** Batches with room for fewer points than this leave too much of a device idle. */
const SMALLEST_BATCH = 256;

/** Batches on the device carry their settled points along, until those are this share of all. */
const MOST_SETTLED = 1 / 8;

export interface SettledPoints {
  readonly columns: number;
  readonly points: Float64Array;
  /** The kernel's weight at each point's last move. 0 for a point that no row is near. */
  readonly densities: Float64Array;
}

/** Points that climb the data's density. Those that have settled are left behind. */
export class Ascent {
  private readonly columns: number;
  private readonly trajectories: Trajectories;
  private moving: Int32Array;
  private onDevice: DeviceAscent[] = [];

  constructor(
    private readonly data: MemoryRows,
    points: Float64Array,
    private readonly kernel: Pick<ShiftJob, 'bandwidth' | 'flat'>,
    private readonly tol: number,
  ) {
    this.columns = data.table.columns;
    const count = points.length / this.columns;
    const moves = new Float64Array(count).fill(Infinity);
    this.trajectories = { points, densities: new Float64Array(count), moves };
    this.moving = new Int32Array(count);
    for (let point = 0; point < count; point++) this.moving[point] = point;
  }

  get positions(): SettledPoints {
    for (const batch of this.onDevice) batch.report();
    const { points, densities } = this.trajectories;
    return { points, densities, columns: this.columns };
  }

  /** Moves each unsettled point to the weighted mean of the rows. Returns the longest move, in bandwidths. */
  async shift(): Promise<number> {
    if (this.shouldRegroup()) this.regroup();
    let longest = 0;
    for (const batch of this.onDevice) longest = Math.max(longest, await batch.shift());
    if (this.onDevice.length > 0) return longest;
    const { columns } = this;
    for (const batch of this.batches(batchSize(columns))) {
      const centers = pickRows({ columns, values: this.trajectories.points }, batch);
      const sums = await this.data.sum(shiftPass, { ...this.shapeOf(batch), centers });
      longest = Math.max(longest, this.move(batch, sums));
    }
    return longest;
  }

  private shouldRegroup(): boolean {
    const { onDevice, moving } = this;
    if (onDevice.length === 0) return true;
    const settled = total(onDevice.map((batch) => batch.settled));
    return !onDevice[0].hasMovesAhead && settled > MOST_SETTLED * moving.length;
  }

  /** Drops the settled points, and puts the others into batches on the device if the back end has room for any. */
  private regroup(): void {
    const { data, trajectories, moving, tol } = this;
    for (const batch of this.onDevice) batch.report();
    let left = 0;
    for (let k = 0; k < moving.length; k++) {
      if (trajectories.moves[moving[k]] > tol) moving[left++] = moving[k];
    }
    this.moving = moving.subarray(0, left);
    const room = roomOnDevice(data, this.shapeOf(this.moving));
    const fitsDevice = room >= Math.min(left || 1, SMALLEST_BATCH);
    const batches = fitsDevice ? this.batches(Math.min(room, batchSize(this.columns))) : [];
    this.onDevice = batches.map(
      (batch) => new DeviceAscent(data, trajectories, batch, this.shapeOf(batch), tol),
    );
  }

  private batches(size: number): Int32Array[] {
    const { moving } = this;
    return range(Math.ceil(moving.length / size)).map((i) =>
      moving.subarray(i * size, (i + 1) * size),
    );
  }

  private shapeOf(batch: Int32Array): ShiftShape {
    return { count: batch.length, columns: this.columns, ...this.kernel };
  }

  private move(batch: Int32Array, { weight, deviation }: CenterSums): number {
    const { columns } = this;
    const { points, densities, moves } = this.trajectories;
    let longest = 0;
    for (let k = 0; k < batch.length; k++) {
      const point = batch[k];
      let squared = 0;
      for (let d = 0; d < columns && weight[k] > 0; d++) {
        const move = deviation[k * columns + d] / weight[k];
        points[point * columns + d] += move;
        squared += move * move;
      }
      densities[point] = weight[k];
      moves[point] = Math.sqrt(squared) / this.kernel.bandwidth;
      longest = Math.max(longest, moves[point]);
    }
    return longest;
  }
}
