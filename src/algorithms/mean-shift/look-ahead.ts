import type { Dataset } from '../../backends/dataset.js';
import { clamp } from '../../core/arrays.js';
import type { ShiftJob } from '../../core/passes.js';
import type { Frame } from '../../data/frame.js';
import { reshape } from '../../gpu/commands.js';
import { FARTHEST, RUN } from '../../gpu/device-rows.js';
import type { Tensor } from '../../gpu/driver.js';
import type { Tile } from '../../gpu/tile.js';
import { movePoints } from '../../kernels/mean-shift/compiled.js';
import { isFused, launchShift, shiftOutput, shiftPass, uploadScales } from './pass.js';

const MOVES_AHEAD = 16;

/** A small job has too few threads to fill a GPU, so this many share each run of rows. */
const SPLIT = 2;

/** The points of a job after some moves, as `movePoints` left them. */
export class Snapshot {
  /** Each point's last move, in bandwidths, and its kernel's weight, in multiples of `weightUnit`. */
  readonly moves: Float32Array;
  readonly weights: Float32Array;
  readonly weightUnit: number;
  private readonly frame: Frame;

  constructor(
    { count, columns }: ShiftJob,
    { frame, weightUnit }: Tile,
    private readonly state: Float32Array,
  ) {
    this.moves = state.subarray(columns * count, (columns + 1) * count);
    this.weights = state.subarray((columns + 1) * count);
    this.weightUnit = weightUnit;
    this.frame = frame;
  }

  get longestMove(): number {
    const { moves } = this;
    let longest = 0;
    for (let k = 0; k < moves.length; k++) if (moves[k] > longest) longest = moves[k];
    return longest;
  }

  /** Writes column `d` to those rows of `points` that the job's points came from. */
  copyColumn(d: number, points: Float64Array, rows: Int32Array): void {
    const columns = this.frame.origin.length;
    const [origin, unit] = [this.frame.origin[d], this.frame.unit[d]];
    const column = this.state.subarray(d * rows.length);
    for (let k = 0; k < rows.length; k++) points[rows[k] * columns + d] = origin + unit * column[k];
  }
}

async function moveOnDevice(tile: Tile, job: ShiftJob, tol: number): Promise<Snapshot[]> {
  const { gpu, frame } = tile;
  const { count, columns, centers } = job;
  const shape = [columns + 2, count];
  const start = new Float32Array((columns + 2) * count).fill(1e30);
  for (let d = 0; d < columns; d++) {
    for (let k = 0; k < count; k++) {
      start[d * count + k] = clamp(
        (centers[k * columns + d] - frame.origin[d]) / frame.unit[d],
        FARTHEST,
      );
    }
  }
  const scales = uploadScales(tile, job);
  const partials = shiftOutput(tile, job, RUN / SPLIT);
  const states: Tensor[] = [gpu.upload(start, shape)];
  for (let move = 0; move < MOVES_AHEAD; move++) {
    const sums = tile.reduce(launchShift(tile, job, partials, states[move], scales));
    const totals = reshape(sums, sums.shape.slice(1));
    states.push(gpu.launch(movePoints, shape, { columns }, totals, states[move], scales, tol));
  }
  return (await gpu.read(...states.slice(1))).map((state) => new Snapshot(job, tile, state));
}

/**
 * A small job's move takes less time than a round trip. So where all rows fit in one tile, the device
 * makes several moves in a turn. Elsewhere this gives none.
 */
export async function lookAhead(data: Dataset, job: ShiftJob, tol: number): Promise<Snapshot[]> {
  if (!isFused(job)) return [];
  const { work, scratch } = shiftPass.cost(job);
  const cost = { work: MOVES_AHEAD * work, scratch: SPLIT * scratch };
  return (await data.runner.whole?.(cost, (tile) => moveOnDevice(tile, job, tol))) ?? [];
}
