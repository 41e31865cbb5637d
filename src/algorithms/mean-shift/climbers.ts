import { largest, range, roundUp } from '../../core/arrays.js';
import type { ShiftShape } from '../../core/jobs.js';
import type { Tensor } from '../../gpu/runtime/driver.js';
import { RUN, reshape } from '../../gpu/runtime/extents.js';
import type { Tile } from '../../gpu/runtime/tile.js';
import type { Target, WholeTile } from '../../gpu/runtime/tiling.js';
import { movePoints } from '../../kernels/portable/mean-shift/compiled.js';
import { climbPlan, FEW_POINTS } from '../../kernels/wgsl/mean-shift/climb.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import {
  batchSize,
  climbCost,
  dispatchClimb,
  isFused,
  launchShift,
  shiftCost,
  shiftOutput,
  uploadScales,
} from './pass.js';

/** What a device did with some points in one turn. */
export interface Turn {
  /** For each move, its length for the point that went farthest. */
  readonly longest: ArrayLike<number>;
  /** The points after the last move, and after those before it if they are watched. See `movePoints`. */
  readonly states: Float32Array[];
  readonly weightUnit: number;
}

/** A device that moves points by itself. A small job's move takes less time than a round trip, so it makes several in a turn. */
export interface Climber {
  /** The most points in a turn. */
  readonly room: number;
  /** The most moves in a turn, for so many points. */
  movesFor(count: number): number;
  /** `start` is D × P. */
  run(start: Float32Array<ArrayBuffer>, count: number, moves: number): Promise<Turn>;
}

export interface ClimbSettings {
  readonly tol: number;
  /** Whether the points may be asked for after any move. */
  readonly isWatched: boolean;
}

/** A small job has too few threads to fill a GPU, so this many share each run of rows. */
const SPLIT = 2;

/** Each move is several launches. */
const MOST_PORTABLE_MOVES = 16;

function portableClimber(whole: WholeTile, job: ShiftShape, { tol }: ClimbSettings): Climber {
  const { columns } = job;
  const { work, scratch } = shiftCost({ ...job, count: 1 });
  const affordable = Math.floor(whole.room.work / work);
  const launchMoves = (tile: Tile, start: Tensor, moves: number): Tensor[] => {
    const shape = { ...job, count: start.shape[1] };
    const scales = uploadScales(tile, shape);
    const partials = shiftOutput(tile, shape, RUN / SPLIT);
    const states = [start];
    for (let move = 0; move < moves; move++) {
      const from = states[move];
      const sums = tile.reduce(launchShift(tile, shape, partials, from, scales));
      const totals = reshape(sums, sums.shape.slice(1));
      states.push(tile.gpu.launch(movePoints, from.shape, { columns }, totals, from, scales, tol));
    }
    return states.slice(1);
  };
  return {
    room: Math.min(
      affordable,
      Math.floor(whole.room.scratch / (SPLIT * scratch)),
      batchSize(columns),
    ),
    movesFor: (count) => Math.min(Math.floor(affordable / count), MOST_PORTABLE_MOVES),
    run: (start, count, moves) =>
      whole.run(async (tile) => {
        const moving = new Float32Array((columns + 2) * count).fill(1e30);
        moving.set(start);
        const from = tile.gpu.upload(moving, [columns + 2, count]);
        const states = await tile.gpu.read(...launchMoves(tile, from, moves));
        const lengths = states.map((state) => state.subarray(columns * count, -count));
        return { longest: lengths.map(largest), states, weightUnit: tile.weightUnit };
      }),
  };
}

const MOST_TUNED_MOVES = 128;

/** Keeps a dispatch within WebGPU's 65,535 workgroups. */
const MOST_TUNED_POINTS = 2 ** 17;

/** What a turn's states may take. It holds even if they are not watched, so that watching changes no result. */
const MOST_STATE_FLOATS = 2 ** 22;

function tunedClimber(
  whole: WholeTile,
  { traits, rows }: Target,
  job: ShiftShape,
  { tol, isWatched }: ClimbSettings,
): Climber {
  const { columns } = job;
  // One plan serves the whole fit, so nothing is compiled as points settle.
  const plan = climbPlan(job, traits);
  const affordable = Math.floor(
    traits.work / (roundUp(rows, RUN) * climbCost({ ...job, count: 1 }, traits).work),
  );
  // Points too few to fill the GPU take as long as more would.
  const leastCharged = traits.hardware ? FEW_POINTS * plan.points : 1;
  return {
    room: Math.min(affordable, MOST_TUNED_POINTS),
    movesFor(count: number): number {
      const inTime = Math.max(affordable / Math.max(count, leastCharged), 1);
      const inMemory = MOST_STATE_FLOATS / (count * (columns + 2));
      return Math.floor(Math.min(inTime, inMemory, MOST_TUNED_MOVES));
    },
    run: (start, count, moves) =>
      whole.run(async (tile) => {
        const pages = isWatched ? moves : 1;
        const turn = { start: tile.gpu.upload(start, [columns, count]), moves, pages, tol };
        const written = dispatchClimb(tile, { ...job, count }, plan, traits, turn);
        const [longest, states] = await tile.gpu.read(written.longest, written.states);
        const size = states.length / pages;
        const pageAt = (page: number): Float32Array =>
          states.subarray(page * size, (page + 1) * size);
        return { longest, states: range(pages).map(pageAt), weightUnit: tile.weightUnit };
      }),
  };
}

/** Only for few columns, and where all rows lie in one tile of a device. */
export function climberFor(
  { shares: [{ resident }] }: MemoryRows,
  job: ShiftShape,
  settings: ClimbSettings,
): Climber | undefined {
  const { whole, tuned } = resident;
  if (!whole || !isFused(job)) return undefined;
  return tuned
    ? tunedClimber(whole, tuned.target, job, settings)
    : portableClimber(whole, job, settings);
}
