import { intoFrame } from '../../kernels/portable/matrix/compiled.js';
import { Commands } from './commands.js';
import type { Device } from './device.js';
import { type DeviceIteration, pagesFor } from './device-loop.js';
import type { Memory, Tensor } from './driver.js';
import { RUN } from './extents.js';
import { Tile } from './tile.js';
import type { Target } from './tiling.js';

/** A tuned pass or iteration that a fit is likely to run. Only the shapes of its job matter. */
export type Foreseen =
  { readonly record: (tiles: readonly Tile[], parameters: Tensor) => unknown } | DeviceIteration;

const NO_MEMORY: Memory = { capacity: 0, destroy() {} };

/** Records each of them for a tile that does not exist, and compiles what they would dispatch. */
export function compileAhead(
  device: Device,
  { frame, rows }: Target,
  foreseen: readonly Foreseen[],
): Promise<void> {
  const gpu = new Commands(device.driver, { borrow: () => NO_MEMORY }, device.programs);
  const blank = gpu.scratch([RUN, frame.origin.length]);
  const list = gpu.scratch([1]);
  // Dawn compiles one shader at a time, so the upload's must not wait behind the others.
  gpu.launch(intoFrame, [rows, frame.origin.length], {}, blank, list, list, list, 0, 0, 0);
  const tiles = [new Tile(gpu, RUN, blank, frame, blank, 1)];
  const tensors = { parameters: blank, journal: blank, reports: blank, clocks: blank };
  for (const one of foreseen) {
    if ('pageSize' in one) one.record(tiles, tensors, pagesFor(one, device));
    else one.record(tiles, blank);
  }
  return gpu.compile();
}
