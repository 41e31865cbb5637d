import { threads } from '#threads';
import type { Task } from '../core/task.js';
import { type Loop, runBlocks, type Threads, type WeightedRows } from '../cpu/blocks.js';
import type { Frame } from '../data/frame.js';
import type { Grid } from '../data/grid.js';
import type { Backend, Resident } from './backend.js';
import type { Pass, Runner } from './pass.js';

/** A few milliseconds of work. Fixed, not timed, so that the sums have the same bits in every run. */
const BLOCK_WORK = 2 ** 22;
const MOST_BLOCK_ROWS = 4096;

/** Threads take about this much work to start, and a tenth of it to be worth a message. */
const WORTH_THREADS = 2 ** 25;
const MOST_BLOCKS_A_MESSAGE = 8;

/** Since the threads last ran. It spans calls, because a stream's batches are each too small to start them. */
let workAlone = 0;

function repaysThreads({ awake }: Threads, work: number): boolean {
  if (work <= WORTH_THREADS / 10) return false;
  workAlone = awake ? 0 : workAlone + work;
  return awake || workAlone > WORTH_THREADS;
}

type Visit<Result> = (result: Result, firstRow: number) => void;

class HostRunner implements Runner {
  private shared?: WeightedRows;

  constructor(
    private readonly form: 'cpu' | 'reference',
    private readonly rows: WeightedRows,
    private readonly task: Task,
  ) {}

  async each<Job, Result>(pass: Pass<Job, Result>, job: Job, visit: Visit<Result>): Promise<void> {
    const loop = pass[this.form];
    const { length } = this.rows.weights;
    const { work } = pass.cost(job);
    const step = Math.min(Math.ceil(BLOCK_WORK / work), MOST_BLOCK_ROWS);
    if (length > step && threads?.knows(loop) && repaysThreads(threads, work * length)) {
      return this.inThreads(threads, loop, job, step, visit);
    }
    for (let first = 0; first < length; first += step) {
      await this.task.checkpoint();
      const [result] = runBlocks(loop, this.rows, job, {
        first,
        end: Math.min(first + step, length),
        step,
      });
      visit(result, first);
    }
  }

  /** Gives back its copies. Rows that were shared already are the caller's. */
  release(): void {
    const { shared, rows } = this;
    if (shared && shared.values !== rows.values) threads?.recycle(shared.values);
    if (shared && shared.weights !== rows.weights) threads?.recycle(shared.weights);
  }

  /** The same blocks, visited in the same order. Two messages wait for each thread. */
  private async inThreads<Job, Result>(
    pool: Threads,
    loop: Loop<Job, Result>,
    job: Job,
    step: number,
    visit: Visit<Result>,
  ): Promise<void> {
    const { columns, values, weights } = this.rows;
    this.shared ??= { columns, values: pool.share(values), weights: pool.share(weights) };
    const { length } = weights;
    const stride =
      step * Math.min(Math.ceil(length / step / (4 * pool.count)), MOST_BLOCKS_A_MESSAGE);
    const running: Promise<Result[]>[] = [];
    for (let first = 0, sent = 0; first < length; first += stride) {
      await this.task.checkpoint();
      for (; sent < length && running.length < 2 * pool.count; sent += stride) {
        const results = pool.run(loop, this.shared, job, {
          first: sent,
          end: Math.min(sent + stride, length),
          step,
        });
        // After an abort, nothing awaits it.
        results.catch(() => undefined);
        running.push(results);
      }
      (await running.shift())?.forEach((result, block) => {
        visit(result, first + block * step);
      });
    }
  }
}

/** Float64 makes no use of the frame: every pass works with differences from nearby points. */
function hostBackend(name: 'cpu' | 'reference', device: string): Backend {
  const load = async ({ columns, values }: Grid, frame: Frame): Promise<Resident> => ({
    frame,
    async weighted(weights, task, work) {
      const runner = new HostRunner(name, { columns, values, weights }, task);
      try {
        return await work(runner);
      } finally {
        runner.release();
      }
    },
    dispose: (): void => undefined,
  });
  return { name, device, available: true, hardware: false, lost: false, load };
}

export const cpuBackend: Backend = hostBackend('cpu', 'CPU (float64 loops)');
export const referenceBackend: Backend = hostBackend('reference', 'CPU (ml-matrix)');
