import { clamp } from '../../core/arrays.js';
import type { ShiftShape } from '../../core/jobs.js';
import { reshape } from '../../gpu/runtime/commands.js';
import { FARTHEST, RUN } from '../../gpu/runtime/device-rows.js';
import type { Tensor } from '../../gpu/runtime/driver.js';
import type { Tile } from '../../gpu/runtime/tile.js';
import type { WholeTile } from '../../gpu/runtime/tiling.js';
import { movePoints } from '../../kernels/portable/mean-shift/compiled.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { isFused, launchShift, shiftCost, shiftOutput, uploadScales } from './pass.js';

const MOST_MOVES_IN_A_TURN = 16;

/** A small job has too few threads to fill a GPU, so this many share each run of rows. */
const SPLIT = 2;

/** Where all points are, and for each, its kernel's weight at its last move, and that move in bandwidths. */
export interface Trajectories {
  readonly points: Float64Array;
  readonly densities: Float64Array;
  readonly moves: Float64Array;
}

/** The most points that the device can move in one turn: 0, unless all rows lie in one tile of it. */
export function roomOnDevice({ shares }: MemoryRows, shape: ShiftShape): number {
  const { whole } = shares[0].resident;
  if (!whole || !isFused(shape)) return 0;
  const { work, scratch } = shiftCost({ ...shape, count: 1 });
  return Math.floor(Math.min(whole.room.work / work, whole.room.scratch / (SPLIT * scratch)));
}

/**
 * Points that a device moves by itself. A small job's move takes less time than a round trip, so
 * it makes several in a turn.
 */
export class DeviceAscent {
  /** (D + 2) × P, as `movePoints` has it. */
  private state: Float32Array<ArrayBuffer>;
  /** The states after that one, which the device has already reached. */
  private ahead: Float32Array<ArrayBuffer>[] = [];
  private weightUnit = 0;
  /** How many of its points have stopped. */
  settled = 0;

  constructor(
    private readonly data: MemoryRows,
    private readonly trajectories: Trajectories,
    private readonly indices: Int32Array,
    private readonly shape: ShiftShape,
    private readonly tol: number,
  ) {
    const { count, columns } = shape;
    const { points } = trajectories;
    const state = new Float32Array((columns + 2) * count).fill(1e30);
    for (let d = 0; d < columns; d++) {
      const [origin, unit] = [data.frame.origin[d], data.frame.unit[d]];
      for (let k = 0; k < count; k++) {
        state[d * count + k] = clamp((points[indices[k] * columns + d] - origin) / unit, FARTHEST);
      }
    }
    this.state = state;
  }

  get hasMovesAhead(): boolean {
    return this.ahead.length > 0;
  }

  /** Takes one move, and returns its length for the point that went farthest. */
  async shift(): Promise<number> {
    if (!this.hasMovesAhead) {
      const whole = this.data.shares[0].resident.whole as WholeTile;
      const affordable = Math.floor(whole.room.work / shiftCost(this.shape).work);
      await this.data.task.checkpoint();
      this.ahead = await whole.run((tile) =>
        this.launchMoves(tile, Math.min(affordable, MOST_MOVES_IN_A_TURN)),
      );
    }
    this.state = this.ahead.shift() as Float32Array<ArrayBuffer>;
    return this.review(this.row(this.shape.columns));
  }

  /** Writes its points, as they are now, to `trajectories`. */
  report(): void {
    const { indices, weightUnit } = this;
    const { points, densities, moves } = this.trajectories;
    const { count, columns } = this.shape;
    for (let d = 0; d < columns; d++) {
      const [origin, unit] = [this.data.frame.origin[d], this.data.frame.unit[d]];
      const column = this.row(d);
      for (let k = 0; k < count; k++) points[indices[k] * columns + d] = origin + unit * column[k];
    }
    const [lengths, weights] = [this.row(columns), this.row(columns + 1)];
    for (let k = 0; k < count; k++) {
      moves[indices[k]] = lengths[k];
      densities[indices[k]] = weightUnit * weights[k];
    }
  }

  private row(index: number): Float32Array {
    return this.state.subarray(index * this.shape.count, (index + 1) * this.shape.count);
  }

  private review(lengths: Float32Array): number {
    const tol = Math.fround(this.tol);
    let longest = 0;
    let settled = 0;
    for (let k = 0; k < lengths.length; k++) {
      if (lengths[k] <= tol) settled++;
      if (lengths[k] > longest) longest = lengths[k];
    }
    this.settled = settled;
    // The device's tolerance may have been rounded up, and what it has stopped stays stopped.
    return settled === lengths.length ? Math.min(longest, this.tol) : longest;
  }

  private launchMoves(tile: Tile, moves: number): Promise<Float32Array<ArrayBuffer>[]> {
    const { gpu } = tile;
    const { shape, tol } = this;
    const { count, columns } = shape;
    this.weightUnit = tile.weightUnit;
    const scales = uploadScales(tile, shape);
    const partials = shiftOutput(tile, shape, RUN / SPLIT);
    const states: Tensor[] = [gpu.upload(this.state, [columns + 2, count])];
    for (let move = 0; move < moves; move++) {
      const from = states[move];
      const sums = tile.reduce(launchShift(tile, shape, partials, from, scales));
      const totals = reshape(sums, sums.shape.slice(1));
      states.push(gpu.launch(movePoints, from.shape, { columns }, totals, from, scales, tol));
    }
    return gpu.read(...states.slice(1));
  }
}
