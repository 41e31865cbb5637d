import type { Dataset } from '../../backends/dataset.js';
import type { CenterSums, ShiftJob } from '../../core/passes.js';
import { pickRows } from '../../data/table.js';
import { centersOf } from '../distances.js';
import { lookAhead, type Snapshot } from './look-ahead.js';
import { shiftPass } from './pass.js';

/** The points of one pass. With the tiles of rows, this bounds every launch and every tensor. */
function batchSize(columns: number): number {
  return Math.min(8192, Math.ceil(2 ** 15 / columns));
}

export interface Positions {
  readonly columns: number;
  readonly points: Float64Array;
  /** The kernel's weight at each point's last move. 0 for a point that no row is near. */
  readonly densities: Float64Array;
}

/** Points that climb the data's density. One that has settled costs nothing more. */
export class Swarm {
  private readonly columns: number;
  private readonly densities: Float64Array;
  /** Each point's last move, in bandwidths. */
  private readonly moves: Float64Array;
  private moving: Int32Array;
  /** Moves of the moving points that the device has already made, and the last one taken. */
  private ahead: Snapshot[] = [];
  private taken?: Snapshot;

  constructor(
    private readonly data: Dataset,
    private readonly points: Float64Array,
    private readonly kernel: Pick<ShiftJob, 'bandwidth' | 'flat'>,
    private readonly tol: number,
  ) {
    this.columns = data.table.columns;
    this.densities = new Float64Array(points.length / this.columns);
    this.moves = new Float64Array(this.densities.length).fill(Infinity);
    this.moving = new Int32Array(this.densities.length);
    for (let point = 0; point < this.moving.length; point++) this.moving[point] = point;
  }

  get positions(): Positions {
    const { columns, points, densities, moves, moving, taken } = this;
    if (taken) {
      for (let d = 0; d < columns; d++) taken.copyColumn(d, points, moving);
      const { moves: lengths, weights, weightUnit } = taken;
      for (let k = 0; k < moving.length; k++) {
        densities[moving[k]] = weightUnit * weights[k];
        moves[moving[k]] = lengths[k];
      }
    }
    this.taken = undefined;
    return { columns, points, densities };
  }

  /** Moves each unsettled point to the weighted mean of the rows. Returns the longest move, in bandwidths. */
  async shift(): Promise<number> {
    const size = batchSize(this.columns);
    if (this.ahead.length === 0) {
      const { points } = this.positions;
      this.dropSettled();
      if (this.moving.length > 0 && this.moving.length <= size) {
        this.ahead = await lookAhead(this.data, this.jobOf(points, this.moving), this.tol);
      }
    }
    this.taken = this.ahead.shift();
    if (this.taken) return this.taken.longestMove;
    let longest = 0;
    for (let first = 0; first < this.moving.length; first += size) {
      const batch = this.moving.subarray(first, first + size);
      const sums = await this.data.sum(shiftPass, this.jobOf(this.points, batch));
      longest = Math.max(longest, this.move(batch, sums));
    }
    return longest;
  }

  private dropSettled(): void {
    const { moving, moves, tol } = this;
    let left = 0;
    for (let k = 0; k < moving.length; k++) if (moves[moving[k]] > tol) moving[left++] = moving[k];
    this.moving = moving.subarray(0, left);
  }

  private jobOf(values: Float64Array, batch: Int32Array): ShiftJob {
    const { columns } = this;
    return { ...centersOf(pickRows({ columns, values }, batch), columns), ...this.kernel };
  }

  private move(batch: Int32Array, { weight, deviation }: CenterSums): number {
    const { columns, points, densities, moves } = this;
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
