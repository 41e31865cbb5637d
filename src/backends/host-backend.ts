import { threads } from '#threads';
import type { ExactSums, ReassignJob } from '../core/jobs.js';
import type { Task } from '../core/task.js';
import {
  type BoundedRows,
  type Form,
  runBlocks,
  type Threads,
  type WeightedValues,
} from '../cpu/blocks.js';
import { BoundsKeeper } from '../cpu/bounds.js';
import { type Plan, planOf, screenedWork } from '../cpu/plan.js';
import { loadMatrix } from '../cpu/reference/matrices.js';
import { loadWasm } from '../cpu/wasm/module.js';
import type { Backend, Resident } from './backend.js';
import type { Pass, Visit } from './pass.js';

/** Threads take about this much work to start. */
const WORTH_THREADS = 2 ** 25;

/** Since the threads last ran. It spans calls, because a stream's batches are each too small to start them. */
let workAlone = 0;

function repaysThreads({ awake, usable }: Threads, work: number): boolean {
  if (!usable) return false;
  workAlone = awake ? 0 : workAlone + work;
  return awake || workAlone > WORTH_THREADS;
}

/** One pass over some rows. */
interface Run<Job, Result> {
  readonly pass: Pass<Job, Result>;
  readonly job: Job;
  readonly plan: Plan;
  readonly task: Task;
  readonly visit: Visit<Result>;
}

async function runHere<Job, Result>(
  rows: WeightedValues,
  { pass, job, plan: { form, step }, task, visit }: Run<Job, Result>,
): Promise<void> {
  const { length } = rows.weights;
  for (let first = 0; first < length; first += step) {
    await task.checkpoint();
    const end = Math.min(first + step, length);
    visit(runBlocks(pass, rows, job, { first, end, step, form })[0], first);
  }
}

/** The same blocks, visited in the same order. Up to three messages wait for each thread. */
async function runOnThreads<Job, Result>(
  pool: Threads,
  rows: WeightedValues,
  { pass, job, plan: { form, step, mostBlocksAMessage }, task, visit }: Run<Job, Result>,
): Promise<void> {
  const { length } = rows.weights;
  const blocksAThread = Math.ceil(length / step / pool.count);
  const messagesAThread = Math.ceil(blocksAThread / mostBlocksAMessage);
  const stride = step * Math.ceil(blocksAThread / messagesAThread);
  const running: Promise<Result[]>[] = [];
  try {
    for (let first = 0, sent = 0; first < length; first += stride) {
      await task.checkpoint();
      for (; sent < length && running.length < 3 * pool.count; sent += stride) {
        const end = Math.min(sent + stride, length);
        const results = pool.run(pass, rows, job, { first: sent, end, step, form });
        // It may fail before its turn to be awaited.
        results.catch(() => undefined);
        running.push(results);
      }
      (await running.shift())?.forEach((result, block) => {
        visit(result, first + block * step);
      });
    }
  } finally {
    // Threads write to the bounds, whose memory is about to be used again.
    if (rows.bounds) await Promise.all(running.map((results) => results.catch(() => undefined)));
  }
}

/** Only k-means' running sums have bounds. Being exact, they may come as one result for all the rows. */
async function runTogether<Job, Result>(
  pool: Threads,
  rows: BoundedRows,
  run: Run<Job, Result>,
): Promise<void> {
  const { pass, job, plan, task, visit } = run as unknown as Run<ReassignJob, ExactSums>;
  const span = { first: 0, end: rows.weights.length, step: plan.step, form: plan.form };
  const sums = await pool.sumTogether?.(pass, rows, job, span, task);
  if (sums) visit(sums, 0);
  // Some of the bounds have gone on to the new centres already.
  else await runHere({ ...rows, bounds: undefined }, run);
}

/** Rows in the host's memory. Passes take them a block at a time, on threads where that pays. */
class HostResident implements Resident {
  private shared?: WeightedValues;
  private readonly keeper: BoundsKeeper;

  constructor(
    private readonly form: Form,
    private readonly rows: WeightedValues,
  ) {
    this.keeper = new BoundsKeeper(rows.weights.length);
  }

  get keepsBounds(): boolean {
    return this.form === 'wasm';
  }

  async run<Job, Result>(
    pass: Pass<Job, Result>,
    job: Job,
    task: Task,
    visit: Visit<Result>,
  ): Promise<void> {
    const { length } = this.rows.weights;
    const { columns } = this.rows;
    const { work } = pass.cost(job, columns);
    const form = pass[this.form] ? this.form : 'plain';
    const isScreened = form === 'wasm' && pass.isScreened?.(job);
    const sharers = pass.isExact
      ? { count: threads?.count ?? 1, needMessages: !threads?.sumTogether }
      : undefined;
    const plan = planOf(form, length, isScreened ? screenedWork(work, columns) : work, sharers);
    const run = { pass, job, task, visit, plan };
    const maySpread = form !== 'reference' && length > plan.step;
    const pool =
      maySpread && threads && repaysThreads(threads, work * length) ? threads : undefined;
    const bounded = form === 'wasm' ? pass.boundedJob?.(job) : undefined;
    const bounds = bounded && this.keeper.take(bounded, pool);
    try {
      if (pool?.sumTogether && bounds)
        await runTogether(pool, { ...this.sharedWith(pool), bounds }, run);
      else if (pool) await runOnThreads(pool, { ...this.sharedWith(pool), bounds }, run);
      else await runHere({ ...this.rows, bounds }, run);
    } finally {
      if (bounds) this.keeper.giveBack();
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
    if (shared?.rowScales && shared.rowScales !== rows.rowScales)
      threads?.recycle(shared.rowScales);
    this.keeper.release();
  }

  private sharedWith(pool: Threads): WeightedValues {
    const { columns, values, rowScales, weights } = this.rows;
    this.shared ??= {
      columns,
      values: pool.share(values),
      rowScales: rowScales && pool.share(rowScales),
      weights: pool.share(weights),
    };
    return this.shared;
  }
}

/** Float64 makes no use of the frame: every pass works with differences from nearby points. */
export function hostBackend(
  name: 'cpu' | 'reference',
  device: string,
  formOf: () => Promise<Form>,
): Backend {
  const load = async (rows: WeightedValues): Promise<Resident> =>
    new HostResident(await formOf(), rows);
  return { name, device, available: true, hardware: false, float32: false, lost: false, load };
}

export const cpuBackend: Backend = hostBackend('cpu', 'CPU (float64 loops)', async () =>
  (await loadWasm()) ? 'wasm' : 'plain',
);
export const referenceBackend: Backend = hostBackend('reference', 'CPU (ml-matrix)', async () => {
  await loadMatrix();
  return 'reference';
});
/** Only the plain forms know gaps. */
export const plainBackend: Backend = hostBackend('cpu', 'CPU (plain loops)', async () => 'plain');
