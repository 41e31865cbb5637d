import { threads } from '#threads';
import type { Task } from '../core/task.js';
import { runBlocks, type Threads, type WeightedValues } from '../cpu/blocks.js';
import type { Backend, Resident } from './backend.js';
import type { Pass, Visit } from './pass.js';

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

/** Rows in the host's memory. Passes take them a block at a time, on threads where that pays. */
class HostResident implements Resident {
  private shared?: WeightedValues;

  constructor(
    private readonly form: 'plain' | 'reference',
    private readonly rows: WeightedValues,
  ) {}

  async run<Job, Result>(
    pass: Pass<Job, Result>,
    job: Job,
    task: Task,
    visit: Visit<Result>,
  ): Promise<void> {
    const { form, rows } = this;
    const { length } = rows.weights;
    const { work } = pass.cost(job, rows.columns);
    const step = Math.min(Math.ceil(BLOCK_WORK / work), MOST_BLOCK_ROWS);
    const maySpread = form === 'plain' && length > step && threads?.usable;
    if (maySpread && repaysThreads(threads as Threads, work * length)) {
      return this.inThreads(threads as Threads, pass, job, step, task, visit);
    }
    for (let first = 0; first < length; first += step) {
      await task.checkpoint();
      const end = Math.min(first + step, length);
      const [result] = runBlocks(pass[form], rows, job, { first, end, step });
      visit(result, first);
    }
  }

  async reweighted(weights: Float64Array): Promise<Resident> {
    return new HostResident(this.form, { ...(this.shared ?? this.rows), weights });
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
    pass: Pass<Job, Result>,
    job: Job,
    step: number,
    task: Task,
    visit: Visit<Result>,
  ): Promise<void> {
    const { columns, values, weights } = this.rows;
    this.shared ??= { columns, values: pool.share(values), weights: pool.share(weights) };
    const { length } = weights;
    const stride =
      step * Math.min(Math.ceil(length / step / (4 * pool.count)), MOST_BLOCKS_A_MESSAGE);
    const running: Promise<Result[]>[] = [];
    for (let first = 0, sent = 0; first < length; first += stride) {
      await task.checkpoint();
      for (; sent < length && running.length < 2 * pool.count; sent += stride) {
        const results = pool.run(pass, this.shared, job, {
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
  const form = name === 'cpu' ? 'plain' : 'reference';
  const load = async (rows: WeightedValues): Promise<Resident> => new HostResident(form, rows);
  return { name, device, available: true, hardware: false, float32: false, lost: false, load };
}

export const cpuBackend: Backend = hostBackend('cpu', 'CPU (float64 loops)');
export const referenceBackend: Backend = hostBackend('reference', 'CPU (ml-matrix)');
