import { roundUp } from '../../core/arrays.js';
import type { Cost } from '../../core/jobs.js';
import { sliceMatrix } from '../../kernels/portable/matrix/compiled.js';
import { type Commands, reshape } from './commands.js';
import type { Device } from './device.js';
import { type DeviceRows, RUN, rowsWithin } from './device-rows.js';
import type { DeviceWeights } from './device-weights.js';
import type { Tensor } from './driver.js';
import { Tile } from './tile.js';

/** `rows` rows of a stored tile. A pass that needs much scratch memory takes less than a whole one. */
function window(gpu: Commands, stored: Tensor, first: number, rows: number): Tensor {
  const shape = [roundUp(rows, RUN), stored.shape[1]];
  if (first === 0) return reshape(stored, shape);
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

/** Weighted rows on a device, cut for each pass into tiles that fit its memory and its watchdog. */
export class Tiling {
  constructor(
    private readonly device: Device,
    private readonly data: DeviceRows,
    private readonly weights: DeviceWeights,
  ) {}

  /** The tiles for a pass of this cost, in order. */
  spans(cost: Cost): TileSpan[] {
    const { count, tileRows } = this.data;
    const { floats, work } = this.device.tile;
    const most = Math.min(rowsWithin(floats, cost.scratch), rowsWithin(work, cost.work));
    const spans: TileSpan[] = [];
    for (let first = 0, rows = 0; first < count; first += rows) {
      rows = Math.min(most, tileRows - (first % tileRows), count - first);
      spans.push({ first, rows });
    }
    return spans;
  }

  tile(gpu: Commands, { first, rows }: TileSpan): Tile {
    const { tileRows, frame } = this.data;
    const stored = Math.floor(first / tileRows);
    const data = window(gpu, this.data.tiles[stored], first % tileRows, rows);
    const column = window(gpu, this.weights.tiles[stored], first % tileRows, rows);
    const weights = reshape(column, [column.shape[0]]);
    return new Tile(gpu, rows, data, frame, weights, this.weights.unit);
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
