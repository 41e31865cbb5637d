import { Placement } from '../backends/placement.js';
import type { BackendChoice } from '../core/types.js';
import type { MemoryRows } from './memory-rows.js';
import { Rows, using } from './rows.js';
import type { Source } from './source.js';

/** The one decision of where rows live. */
export async function place<Opened extends Rows>(
  source: Source<Opened>,
  placement: Placement,
): Promise<Opened> {
  const { home, frame } = source;
  return source.open(await placement.choose({ home, needsFloat64: frame.tooWide }));
}

/** Places the rows and lends them to `work`. If a device fails under `'auto'`, it begins again. */
export function withPlaced<Opened extends Rows, Result>(
  source: Source<Opened>,
  placement: Placement,
  work: (rows: Opened) => Promise<Result>,
): Promise<Result> {
  return placement.retrying(() => using(place(source, placement), work));
}

/** `'auto'` expects rows that serve many calls to see this many multiply-adds for each value. */
const EXPECTED_WORK_PER_VALUE = 1000;

/** Places rows that will serve many calls. */
export function placeLasting(
  source: Source<MemoryRows>,
  choice: BackendChoice,
): Promise<MemoryRows> {
  const { rows, columns } = source.summary;
  return place(source, new Placement(choice, { work: rows * columns * EXPECTED_WORK_PER_VALUE }));
}
