import type { Backend, Resident } from '../backends/backend.js';
import { cpuBackend, plainBackend } from '../backends/host-backend.js';
import {
  type AnyPass,
  combined,
  type FilledRows,
  type RowPass,
  type SumPass,
  type Visit,
} from '../backends/pass.js';
import type { Statistics } from '../core/jobs.js';
import { LIMITS } from '../core/limits.js';
import { type Task, together } from '../core/task.js';
import type { Filling } from '../data/filled.js';
import { type Frame, frameOfRows } from '../data/frame.js';
import { rowsBetween } from '../data/grid.js';
import { type Summary, summarize, type Table } from '../data/table.js';
import { type Question, Rows, using } from './rows.js';

/** The rows from `first` to `end`, on one back end. */
interface DeviceShare {
  readonly first: number;
  readonly end: number;
  readonly resident: Resident;
}

function releaseAll(shares: readonly DeviceShare[]): void {
  for (const { resident } of shares) resident.release();
}

/** Makes the shares one by one. If one fails, it releases those before it. */
async function sharesOf<Item>(
  items: readonly Item[],
  make: (item: Item, i: number) => Promise<DeviceShare>,
): Promise<DeviceShare[]> {
  const shares: DeviceShare[] = [];
  try {
    for (const item of items) shares.push(await make(item, shares.length));
    return shares;
  } catch (error) {
    releaseAll(shares);
    throw error;
  }
}

/** What other rows need, to lie beside some. */
type Neighbourhood = Pick<Rows, 'task' | 'summary' | 'backends'>;

/** The same, with the CPU in place of any GPU. */
export function hostOf({ task, summary, backends }: Neighbourhood): Neighbourhood {
  return { task, summary, backends: backends.some(({ gpu }) => gpu) ? [cpuBackend] : backends };
}

/**
 * Rows in memory, and on a back end or divided among several. Rows with gaps stay on the host, and
 * their filled table goes to the back ends once a pass needs it.
 */
export class MemoryRows extends Rows {
  readonly summary: Summary;
  readonly parts: readonly Summary[];
  readonly keepsLabels = true;
  private filling?: Promise<Filling>;
  private filled?: MemoryRows;
  private hosted?: MemoryRows;

  private constructor(
    readonly table: Table,
    { frame, backends, task }: Pick<Rows, 'frame' | 'backends' | 'task'>,
    readonly shares: readonly DeviceShare[],
    private readonly letGo: () => void,
  ) {
    super(frame, backends, task);
    this.summary = table;
    this.parts = [table];
  }

  /** Several back ends take equal shares. Shares by measured speed would round differently each run. */
  static async load(
    table: Table,
    frame: Frame,
    backends: readonly Backend[],
    task: Task,
  ): Promise<MemoryRows> {
    const { rows } = table;
    const used = table.observed ? [plainBackend] : backends.slice(0, rows);
    const border = (i: number): number => Math.ceil((rows * i) / used.length);
    const shares = await sharesOf(used, async (backend, i) => {
      const [first, end] = [border(i), border(i + 1)];
      const share = {
        ...rowsBetween(table, first, end),
        weights: table.weights.subarray(first, end),
      };
      return { first, end, resident: await backend.load(share, frame, task) };
    });
    return new MemoryRows(table, { frame, backends, task }, shares, () => releaseAll(shares));
  }

  /** Other rows with the columns of `others`, such as a sample of them, on the same back ends. */
  static async beside(
    others: Neighbourhood,
    values: Float64Array,
    weights?: Float64Array,
  ): Promise<MemoryRows> {
    const { task, summary, backends } = others;
    const { columns, categories } = summary;
    const grid = { rows: values.length / columns, columns, categories, values };
    const own = await summarize({ ...grid, allowsGaps: Boolean(summary.observed) }, weights, task);
    const mean = own.mean.map((value, d) => (own.observed?.[d] === 0 ? summary.mean[d] : value));
    const table = { ...own, mean };
    return MemoryRows.load(table, frameOfRows(table), backends, task);
  }

  /** Lends these rows to a call, with the weights of `table`. When it releases them, `done` is called. */
  async lend(table: Table, task: Task, done: () => void): Promise<MemoryRows> {
    const place = { frame: this.frame, backends: this.backends, task };
    if (table === this.table) return new MemoryRows(table, place, this.shares, done);
    const shares = await sharesOf(this.shares, async ({ first, end, resident }) => {
      const weights = table.weights.subarray(first, end);
      return { first, end, resident: await resident.reweighted(weights, task) };
    });
    return new MemoryRows(table, place, shares, () => {
      releaseAll(shares);
      done();
    });
  }

  release(): void {
    this.filled?.release();
    this.hosted?.release();
    this.letGo();
  }

  override get tuned(): Resident['tuned'] {
    return this.shares.length === 1 ? this.shares[0].resident.tuned : undefined;
  }

  override async filledOnDevice(): ReturnType<Rows['filledOnDevice']> {
    if (!this.mayFill || this.backends.length > 1 || !this.isAllTuned) return undefined;
    const { filling } = await this.filledRows();
    return { rows: await this.filledBy(filling), filling };
  }

  override get keepsBounds(): boolean {
    return this.shares.every(({ resident }) => resident.keepsBounds);
  }

  async each<Job>(pass: RowPass<Job>, job: Job, visit: Visit<Float64Array>): Promise<void> {
    if (this.mayFill && (await pass.filled?.(await this.filledRows(), job, visit))) return;
    if (this.needsHost(pass)) return this.onHost((rows) => rows.each(pass, job, visit));
    await together(
      this.shares.map(({ first, resident }) =>
        resident.run(pass, job, this.task, (results, row) => visit(results, first + row)),
      ),
    );
  }

  async ask<Job, Answer>(
    question: Question<Job, Answer>,
    jobOf: (part: number) => Job,
    visit: (answer: Answer, part: number) => void,
  ): Promise<void> {
    visit(await this.answer(question, jobOf(0)), 0);
  }

  answer<Job, Answer>(question: Question<Job, Answer>, job: Job): Promise<Answer> {
    return 'answer' in question ? question.answer(this, job) : this.sum(question, job);
  }

  override async sum<Job, Sums extends Statistics>(
    pass: SumPass<Job, Sums>,
    job: Job,
  ): Promise<Sums> {
    const found = this.mayFill && (await pass.filled?.(await this.filledRows(), job));
    if (found) return found;
    if (this.needsHost(pass)) return this.onHost((rows) => rows.sum(pass, job));
    const sumOf = async ({ resident }: DeviceShare): Promise<Sums> => {
      let sums: Sums | undefined;
      await resident.run(pass, job, this.task, (part) => {
        sums = combined(pass, sums, part);
      });
      return sums as Sums;
    };
    const parts = await together(this.shares.map(sumOf));
    return parts.reduce((sums, part) => combined(pass, sums, part));
  }

  /** Lends `work` the same rows on the CPU. */
  async onHost<Result>(work: (rows: MemoryRows) => Promise<Result>): Promise<Result> {
    const { backends } = hostOf(this);
    if (backends === this.backends) return work(this);
    const load = (): Promise<MemoryRows> =>
      MemoryRows.load(this.table, this.frame, backends, this.task);
    // Rows with gaps are kept, since they would make their filled table anew for each pass.
    return this.table.observed ? work((this.hosted ??= await load())) : using(load(), work);
  }

  /** Gaps that float32 could not fill get another try in float64. */
  private needsHost(pass: AnyPass): boolean {
    const isBeyondGpu = this.table.observed ? 'filled' in pass : !pass.portable;
    return isBeyondGpu && this.backends.some(({ gpu }) => gpu);
  }

  /** The reference back end is what the filled forms are tested against. */
  private get mayFill(): boolean {
    const { observed, columns } = this.table;
    return Boolean(observed) && 2 * columns < LIMITS.columns && this.backend.name !== 'reference';
  }

  private get isAllTuned(): boolean {
    return this.backends.every(({ gpu }) => gpu?.traits);
  }

  private async filledBy(filling: Filling): Promise<MemoryRows> {
    if (this.filled) return this.filled;
    const { backends, task } = this;
    const { filledTable } = await import('../data/fill.js');
    const complete = await filledTable(filling, task);
    return (this.filled = await MemoryRows.load(complete, filling.frame, backends, task));
  }

  private async filledRows(): Promise<FilledRows> {
    const { table, frame, task } = this;
    const { fillingOf } = await import('../data/fill.js');
    const filling = await (this.filling ??= fillingOf(table, frame, this.isAllTuned, task));
    return {
      filling,
      float32: this.backend.float32,
      sum: async (pass, job) => (await this.filledBy(filling)).sum(pass, job),
      each: async (pass, job, visit) => (await this.filledBy(filling)).each(pass, job, visit),
    };
  }
}
