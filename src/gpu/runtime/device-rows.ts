import { roundUp } from '../../core/arrays.js';
import { type Frame, isNearZero } from '../../data/frame.js';
import { type Grid, inCachedBlocks, rowsBetween } from '../../data/grid.js';
import { intoFrame } from '../../kernels/portable/matrix/compiled.js';
import type { Tensor } from './driver.js';
import { FARTHEST, inRange, RUN, reshape } from './extents.js';
import { Store, withStore } from './store.js';

/** A dispatch of more rows would pass WebGPU's 65,535 workgroups. */
const MOST_TILE_ROWS = 2 ** 20;

/** The most rows, in whole runs, that stay within `budget` at `perRow` each. */
export function rowsWithin(budget: number, perRow: number): number {
  const runs = Math.floor(Math.min(budget / perRow, MOST_TILE_ROWS) / RUN);
  return Math.max(runs, 1) * RUN;
}

/** Converts a block whose first value lies in column `phase`, a column at a time. */
function convert(target: Float32Array, block: Float64Array, phase: number, frame: Frame): void {
  const columns = frame.origin.length;
  for (let first = 0; first < columns; first++) {
    const origin = frame.origin[(phase + first) % columns];
    const perUnit = 1 / frame.unit[(phase + first) % columns];
    for (let at = first; at < block.length; at += columns) {
      target[at] = inRange((block[at] - origin) * perUnit);
    }
  }
}

/** Fills `target` with the values from `start` on, in the frame's coordinates. */
function fillInFrame(target: Float32Array, grid: Grid, start: number, frame: Frame): void {
  inCachedBlocks(grid, start, start + target.length, (block, offset) =>
    convert(target.subarray(offset), block, start % grid.columns, frame),
  );
  target.fill(0, Math.max(grid.values.length - start, 0));
}

/** Below this many values, converting them on the host takes less time than compiling a kernel. */
const WORTH_A_KERNEL = 2 ** 21;

const isModerate = (factor: number): boolean => factor < FARTHEST && factor > 1 / FARTHEST;

/** Whether float32 arithmetic gives the host's result, with no overflow or underflow on the way. */
function deviceCanConvert({ values, rowScales }: Grid, frame: Frame): boolean {
  const { origin, unit } = frame;
  return (
    values instanceof Float32Array &&
    values.length >= WORTH_A_KERNEL &&
    origin.every((value) => Math.fround(value) === value && Math.abs(value) < FARTHEST) &&
    unit.every(isModerate) &&
    (!rowScales || (isNearZero(frame) && rowScales.every(isModerate)))
  );
}

/** Sends the rows up as they are, and has a kernel fill `tile` from them. */
function convertOnDevice(
  { device, task }: Store,
  { values, rows, rowScales = Float64Array.of(1) }: Grid,
  { origin, unit }: Frame,
  tile: Tensor,
): Promise<unknown> {
  return withStore(device, task, async (passing) => {
    const raw = await passing.copy(values, tile.shape);
    return device.turn((gpu) => {
      const [scales, origins, perUnit] = [rowScales, origin, unit.map((length) => 1 / length)].map(
        (list) => gpu.upload(new Float32Array(list), [list.length]),
      );
      const lastScale = rowScales.length - 1;
      gpu.launchInto(tile, intoFrame, {}, raw, scales, origins, perUnit, rows, lastScale, FARTHEST);
      return gpu.read(reshape(tile, [1]));
    });
  });
}

/** Rows that stay on a device, in tiles of `tileRows`. */
export interface DeviceRows {
  readonly count: number;
  readonly tiles: readonly Tensor[];
  readonly frame: Frame;
  readonly tileRows: number;
}

export async function uploadRows(store: Store, grid: Grid, frame: Frame): Promise<DeviceRows> {
  const { columns } = grid;
  const { stored, floats } = store.device.tile;
  const tileRows = rowsWithin(stored ?? floats, columns);
  const tiles: Tensor[] = [];
  for (let first = 0; first < grid.rows; first += tileRows) {
    const rows = Math.min(tileRows, grid.rows - first);
    const part = rowsBetween(grid, first, first + rows);
    const shape = [roundUp(rows, RUN), columns];
    if (deviceCanConvert(part, frame)) {
      const tile = await store.allocate(shape);
      await convertOnDevice(store, part, frame, tile);
      tiles.push(tile);
    } else {
      tiles.push(await store.upload(shape, (piece, at) => fillInFrame(piece, part, at, frame)));
    }
  }
  return { count: grid.rows, tiles, frame, tileRows };
}
