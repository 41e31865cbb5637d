import type { Block } from '../core/passes.js';
import type { Task } from '../core/task.js';
import type { Frame } from '../data/frame.js';
import type { Grid } from '../data/grid.js';
import type { Backend, Resident } from './backend.js';
import type { Runner } from './pass.js';

/** A few milliseconds of work. Fixed, not timed, so that the sums have the same bits in every run. */
const BLOCK_WORK = 2 ** 22;
const MOST_BLOCK_ROWS = 4096;

function runOnHost(
  form: 'cpu' | 'reference',
  grid: Grid,
  weights: Float64Array,
  task: Task,
): Runner['each'] {
  const { columns, values } = grid;
  return async (pass, job, visit) => {
    const step = Math.min(Math.ceil(BLOCK_WORK / pass.cost(job).work), MOST_BLOCK_ROWS, grid.rows);
    const widened = new Float64Array(values instanceof Float64Array ? 0 : step * columns);
    for (let first = 0; first < grid.rows; first += step) {
      await task.checkpoint();
      const rows = Math.min(step, grid.rows - first);
      const source = values.subarray(first * columns, (first + rows) * columns);
      // Loops that only ever meet one kind of array run faster.
      if (source instanceof Float32Array) widened.set(source);
      const block: Block = {
        rows,
        columns,
        values: source instanceof Float32Array ? widened.subarray(0, source.length) : source,
        weights: weights.subarray(first, first + rows),
      };
      visit(pass[form](block, job), first);
    }
  };
}

/** Float64 makes no use of the frame: every pass works with differences from nearby points. */
function hostBackend(name: 'cpu' | 'reference', device: string): Backend {
  const load = async (grid: Grid, frame: Frame): Promise<Resident> => ({
    frame,
    weighted: (weights, task, work) => work({ each: runOnHost(name, grid, weights, task) }),
    dispose: (): void => undefined,
  });
  return { name, device, available: true, hardware: false, lost: false, load };
}

export const cpuBackend: Backend = hostBackend('cpu', 'CPU (float64 loops)');
export const referenceBackend: Backend = hostBackend('reference', 'CPU (ml-matrix)');
