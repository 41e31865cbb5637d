import type { Task } from '../core/task.js';
import type { Tensor } from '../gpu/runtime/driver.js';
import { withStore } from '../gpu/runtime/store.js';
import type { TunedRows } from '../gpu/runtime/tiling.js';
import type { TunedForm, Visit } from './pass.js';

/** After this many tiles the host takes over their sums, in float64. */
const MOST_ADDED_TILES = 32;

/** Runs a pass's tuned form over all the rows. */
export function runTuned<Result>(
  rows: TunedRows,
  { cost, parameters, addsTiles, record }: TunedForm<Result>,
  task: Task,
  visit: Visit<Result>,
): Promise<void> {
  const spans = rows.spans(cost);
  const atOnce = addsTiles ? MOST_ADDED_TILES : 1;
  if (addsTiles) rows.device.iterations++;
  const runTurns = async (kept?: Tensor): Promise<void> => {
    for (let i = 0; i < spans.length; i += atOnce) {
      await task.checkpoint();
      const result = await rows.device.turn((gpu) => {
        const tiles = spans.slice(i, i + atOnce).map((span) => rows.tile(gpu, span));
        return gpu.readOut(record(tiles, kept ?? gpu.upload(parameters, [parameters.length])));
      }, task);
      visit(result, spans[i].first);
    }
  };
  if (spans.length <= atOnce) return runTurns();
  return withStore(rows.device, task, async (store) =>
    runTurns(await store.copy(parameters, [parameters.length])),
  );
}
