import { roundUp } from '../../core/arrays.js';
import type { Cost } from '../../core/jobs.js';
import type { AdapterTraits } from '../../core/kernel.js';
import type { Frame } from '../../data/frame.js';
import { sliceMatrix } from '../../kernels/portable/matrix/compiled.js';
import type { Commands } from './commands.js';
import type { Device } from './device.js';
import { type DeviceRows, rowsWithin } from './device-rows.js';
import type { DeviceWeights } from './device-weights.js';
import type { Tensor } from './driver.js';
import { RUN, reshape } from './extents.js';
import { Tile } from './tile.js';

/** `rows` rows of a stored tile. A pass that needs much scratch memory takes less than a whole one. */
function window(
  { driver }: Device,
  gpu: Commands,
  stored: Tensor,
  { first, rows }: TileSpan,
): Tensor {
  const [, columns] = stored.shape;
  const shape = [roundUp(rows, RUN), columns];
  // Only WebGPU can read from the middle of its memory.
  if (first === 0 || driver.traits) return { ...stored, shape, offset: first * columns };
  return gpu.launch(sliceMatrix, shape, {}, stored, first, 0);
}

/** All the rows at once, for work that costs no more than `room` for each of them. */
export interface WholeTile {
  readonly room: Cost;
  run<Result>(pass: (tile: Tile) => Promise<Result>): Promise<Result>;
}

/** Consecutive rows within one stored tile. */
export interface TileSpan {
  readonly first: number;
  readonly rows: number;
}

/** What tuned shaders are made for. */
export interface Target {
  readonly traits: AdapterTraits;
  readonly frame: Frame;
  readonly rows: number;
  /** The device's weights are in multiples of this. */
  readonly weightUnit: number;
  /** Those that the device has run so far, which tell how many more may come. */
  readonly iterations: number;
  /** Whether an iteration may multiply split half floats on tensor cores. It must then check them. */
  readonly maySplit?: boolean;
}

/** Rows on a device that runs tuned shaders. */
export interface TunedRows {
  readonly device: Device;
  readonly target: Target;
  spans(cost: Cost): TileSpan[];
  tile(gpu: Commands, span: TileSpan): Tile;
}

/** Weighted rows on a device, cut for each pass into tiles that fit its memory and its watchdog. */
export class Tiling {
  constructor(
    private readonly device: Device,
    private readonly data: DeviceRows,
    private readonly weights: DeviceWeights,
  ) {}

  /** The tiles for a pass of this cost, in order. */
  spans(cost: Cost, work = this.device.tile.work): TileSpan[] {
    const { count, tileRows } = this.data;
    const { floats } = this.device.tile;
    const most = Math.min(rowsWithin(floats, cost.scratch), rowsWithin(work, cost.work));
    const spans: TileSpan[] = [];
    for (let first = 0, rows = 0; first < count; first += rows) {
      // A short last tile would leave most of the device idle, so the tiles of a stored one are equal.
      const left = Math.min(tileRows - (first % tileRows), count - first);
      rows = Math.min(roundUp(left / Math.ceil(left / most), RUN), left);
      spans.push({ first, rows });
    }
    return spans;
  }

  tile(gpu: Commands, { first, rows }: TileSpan): Tile {
    const { tileRows, frame } = this.data;
    const stored = Math.floor(first / tileRows);
    const within = { first: first % tileRows, rows };
    const data = window(this.device, gpu, this.data.tiles[stored], within);
    const column = window(this.device, gpu, this.weights.tiles[stored], within);
    const weights = reshape(column, [column.shape[0]]);
    return new Tile(gpu, rows, data, frame, weights, this.weights.unit);
  }

  get tuned(): TunedRows | undefined {
    const { device, data, weights } = this;
    const { traits, iterations } = device;
    if (!traits) return undefined;
    return {
      device,
      target: { traits, frame: data.frame, rows: data.count, weightUnit: weights.unit, iterations },
      spans: (cost) => this.spans(cost, traits.work),
      tile: (gpu, span) => this.tile(gpu, span),
    };
  }

  /** Where the rows are stored as one tile. */
  get whole(): WholeTile | undefined {
    const { device, data } = this;
    if (data.tiles.length > 1) return undefined;
    const [paddedRows] = data.tiles[0].shape;
    return {
      room: { work: device.tile.work / paddedRows, scratch: device.tile.floats / paddedRows },
      run: (pass) => device.turn((gpu) => pass(this.tile(gpu, { first: 0, rows: data.count }))),
    };
  }
}
