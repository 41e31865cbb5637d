import type { Foresight } from '../../backends/backend.js';
import type { Demand } from '../../backends/choice.js';
import { Placement } from '../../backends/placement.js';
import type { BackendChoice } from '../../core/types.js';
import type { Summary } from '../../data/table.js';

/** Fewer values than this are checked too soon for anything to overlap with that. */
const LEAST_VALUES = 2 ** 20;

/** What a model would make of some rows. */
export interface Outlook {
  readonly demand: Demand;
  readonly foresight: Foresight;
}

/** Opens the GPU that a fit will want, and compiles its shaders, while the rows are being checked. */
export function takeHeadStart(
  { rows, columns, sphere }: Pick<Summary, 'rows' | 'columns' | 'sphere'>,
  choice: BackendChoice,
  outlookOn: (summary: Summary) => Outlook,
): void {
  if (rows * columns < LEAST_VALUES) return;
  const mean = new Float64Array(columns);
  const variance = mean.map(() => 1);
  const guess = { rows, columns, sphere, weightedRows: rows, totalWeight: rows, mean, variance };
  const prepare = async (): Promise<void> => {
    const { demand, foresight } = outlookOn(guess);
    const backends = await new Placement(choice, demand).choose();
    if (backends.length === 1) await backends[0].foresee?.(guess, foresight);
  };
  // Whatever fails here fails again in the fit, which reports it.
  prepare().catch(() => undefined);
}
