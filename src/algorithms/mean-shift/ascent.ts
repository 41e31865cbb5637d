import { clamp, largest, range } from '../../core/arrays.js';
import type { CenterSums, ShiftJob } from '../../core/jobs.js';
import { pickRows } from '../../data/table.js';
import { FARTHEST } from '../../gpu/runtime/extents.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { normalize } from '../shared/spherical.js';
import { weightedMeans } from '../shared/weighted-sums.js';
import { type Climber, type ClimbSettings, climberFor, type Turn } from './climbers.js';
import { batchSize, shiftPass } from './pass.js';

/** Batches with room for fewer points than this leave too much of a device idle. */
const SMALLEST_BATCH = 256;

export interface SettledPoints {
  readonly columns: number;
  readonly points: Float64Array;
  /** The kernel's weight at each point's last move. 0 for a point that no row is near. */
  readonly densities: Float64Array;
}

export interface AscentSettings extends ClimbSettings {
  readonly kernel: Pick<ShiftJob, 'bandwidth' | 'flat'>;
  readonly mostMoves: number;
}

/** Points that climb the data's density. Those that have settled are left behind. */
export class Ascent {
  private readonly hasSettled: Uint8Array;
  private readonly climber?: Climber;
  private moving: Int32Array;
  private movesLeft: number;
  /** The device's last turn with each batch, and how many of its moves are yet to be taken. */
  private turns: (Turn & { readonly batch: Int32Array })[] = [];
  private ahead = 0;

  constructor(
    private readonly data: MemoryRows,
    private readonly positions: SettledPoints,
    private readonly settings: AscentSettings,
  ) {
    const { columns, densities } = positions;
    const count = densities.length;
    this.hasSettled = new Uint8Array(count);
    // On a sphere, the host brings each point back to it after every move.
    const shape = { count, columns, ...settings.kernel };
    this.climber = data.summary.sphere ? undefined : climberFor(data, shape, settings);
    this.moving = new Int32Array(count);
    for (let point = 0; point < count; point++) this.moving[point] = point;
    this.movesLeft = settings.mostMoves;
  }

  /** Moves each unsettled point to the weighted mean of the rows. Returns the longest move, in bandwidths. */
  async shift(): Promise<number> {
    if (this.ahead === 0) {
      this.dropSettled();
      const { climber, moving } = this;
      if (moving.length === 0) return 0;
      if (!climber || climber.room < Math.min(moving.length, SMALLEST_BATCH))
        return this.shiftOnHost();
      await this.takeTurns(climber);
    }
    const lengths = this.turns.map(({ longest }) => longest[longest.length - this.ahead]);
    this.ahead--;
    const longest = largest(lengths);
    const { tol } = this.settings;
    // The device's tolerance may have been rounded up, and what it has stopped stays stopped.
    return longest <= Math.fround(tol) ? Math.min(longest, tol) : longest;
  }

  private dropSettled(): void {
    this.catchUp();
    this.turns = [];
    const { hasSettled, moving } = this;
    let left = 0;
    for (let k = 0; k < moving.length; k++) {
      if (!hasSettled[moving[k]]) moving[left++] = moving[k];
    }
    this.moving = moving.subarray(0, left);
  }

  private batches(size: number): Int32Array[] {
    const { moving } = this;
    return range(Math.ceil(moving.length / size)).map((i) =>
      moving.subarray(i * size, (i + 1) * size),
    );
  }

  private async takeTurns(climber: Climber): Promise<void> {
    const batches = this.batches(climber.room);
    const moves = Math.min(climber.movesFor(batches[0].length), this.movesLeft);
    for (const batch of batches) {
      await this.data.task.checkpoint();
      const turn = await climber.run(this.startOf(batch), batch.length, moves);
      this.turns.push({ ...turn, batch });
    }
    this.ahead = moves;
    this.movesLeft -= moves;
  }

  /** D × P, in the device's coordinates. */
  private startOf(batch: Int32Array): Float32Array<ArrayBuffer> {
    const { columns, points } = this.positions;
    const count = batch.length;
    const start = new Float32Array(columns * count);
    for (let d = 0; d < columns; d++) {
      const [origin, unit] = [this.data.frame.origin[d], this.data.frame.unit[d]];
      for (let k = 0; k < count; k++) {
        start[d * count + k] = clamp((points[batch[k] * columns + d] - origin) / unit, FARTHEST);
      }
    }
    return start;
  }

  /** Updates `positions` from the device's turns, to where the move last taken left them. */
  catchUp(): void {
    const { columns, points, densities } = this.positions;
    const tol = Math.fround(this.settings.tol);
    for (const { batch, states, weightUnit } of this.turns) {
      const state = states[Math.max(states.length - 1 - this.ahead, 0)];
      const count = batch.length;
      for (let d = 0; d < columns; d++) {
        const [origin, unit] = [this.data.frame.origin[d], this.data.frame.unit[d]];
        for (let k = 0; k < count; k++)
          points[batch[k] * columns + d] = origin + unit * state[d * count + k];
      }
      for (let k = 0; k < count; k++) {
        this.hasSettled[batch[k]] = Number(state[columns * count + k] <= tol);
        densities[batch[k]] = weightUnit * state[(columns + 1) * count + k];
      }
    }
  }

  private async shiftOnHost(): Promise<number> {
    const { columns, points } = this.positions;
    let longest = 0;
    for (const batch of this.batches(batchSize(columns))) {
      const centers = pickRows({ columns, values: points }, batch);
      const job = { count: batch.length, columns, centers, ...this.settings.kernel };
      longest = Math.max(longest, this.move(batch, job, await this.data.sum(shiftPass, job)));
    }
    this.movesLeft--;
    return longest;
  }

  private move(batch: Int32Array, job: ShiftJob, sums: CenterSums): number {
    const { weight } = sums;
    const moved = normalize(weightedMeans(job.centers, sums), job, this.data.summary.sphere);
    const { columns, points, densities } = this.positions;
    const { kernel, tol } = this.settings;
    let longest = 0;
    for (let k = 0; k < batch.length; k++) {
      const point = batch[k];
      let squared = 0;
      for (let d = 0; d < columns && weight[k] > 0; d++) {
        squared += (moved[k * columns + d] - points[point * columns + d]) ** 2;
        points[point * columns + d] = moved[k * columns + d];
      }
      densities[point] = weight[k];
      const length = Math.sqrt(squared) / kernel.bandwidth;
      this.hasSettled[point] = Number(length <= tol);
      longest = Math.max(longest, length);
    }
    return longest;
  }
}
