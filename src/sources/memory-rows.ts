import type { Processor, Resident } from '../backends/backend.js';
import { cpuBackend } from '../backends/host-backend.js';
import type { Pass, Runner, Visit } from '../backends/pass.js';
import type { Statistics } from '../core/passes.js';
import { type Task, together } from '../core/task.js';
import { type Frame, frameOfRows } from '../data/frame.js';
import { type Summary, summarize, type Table } from '../data/table.js';
import { added, type Question, Rows } from './rows.js';

/** Rows in memory, and on a back end. */
export class MemoryRows extends Rows {
  readonly summary: Summary;
  readonly parts: readonly Summary[];
  readonly keepsLabels = true;

  private constructor(
    readonly table: Table,
    readonly frame: Frame,
    readonly backend: Processor,
    readonly task: Task,
    readonly runner: Runner,
  ) {
    super();
    this.summary = table;
    this.parts = [table];
  }

  /** Lends `work` rows that the back end already holds. */
  static over<Result>(
    resident: Resident,
    table: Table,
    backend: Processor,
    task: Task,
    work: (data: MemoryRows) => Promise<Result>,
  ): Promise<Result> {
    return resident.weighted(table.weights, task, (runner) =>
      work(new MemoryRows(table, resident.frame, backend, task, runner)),
    );
  }

  /** Loads the rows, lends them to `work`, and frees them however that ends. */
  static async of<Result>(
    table: Table,
    backend: Processor,
    task: Task,
    work: (data: MemoryRows) => Promise<Result>,
    frame: Frame = frameOfRows(table),
  ): Promise<Result> {
    const resident = await backend.load(table, frame, task);
    try {
      return await MemoryRows.over(resident, table, backend, task, work);
    } finally {
      resident.dispose();
    }
  }

  /** Lends `work` rows with the columns of `others`. */
  static async like<Result>(
    others: Rows,
    backend: Processor,
    values: Float64Array,
    weights: Float64Array | undefined,
    work: (data: MemoryRows) => Promise<Result>,
  ): Promise<Result> {
    const { task, summary } = others;
    const grid = { rows: values.length / summary.columns, columns: summary.columns, values };
    return MemoryRows.of(await summarize(grid, weights, task), backend, task, work);
  }

  /** Lends `work` the same rows on the CPU, for what float32 cannot do. */
  onHost<Result>(work: (data: MemoryRows) => Promise<Result>): Promise<Result> {
    return MemoryRows.of(this.table, cpuBackend, this.task, work, this.frame);
  }

  /** Lends `work` all the rows on each device, for a job that divides something other than rows. */
  onEachDevice<Result>(work: (copies: MemoryRows[]) => Promise<Result>): Promise<Result> {
    const { table, frame, task, backend } = this;
    const load = ([next, ...rest]: readonly Processor[], copies: MemoryRows[]): Promise<Result> =>
      next
        ? MemoryRows.of(table, next, task, (copy) => load(rest, [...copies, copy]), frame)
        : work(copies);
    return backend.members ? load(backend.members, []) : work([this]);
  }

  beside<Result>(
    values: Float64Array,
    weights: Float64Array | undefined,
    work: (data: MemoryRows) => Promise<Result>,
  ): Promise<Result> {
    return MemoryRows.like(this, this.backend, values, weights, work);
  }

  each<Job>(pass: Pass<Job, Float64Array>, job: Job, visit: Visit<Float64Array>): Promise<void> {
    return this.runner.each(pass, job, visit);
  }

  async ask<Job, Answer>(
    question: Question<Job, Answer>,
    jobOf: (part: number) => Job,
    visit: (answer: Answer, part: number) => void,
  ): Promise<void> {
    visit(await this.answer(question, jobOf(0)), 0);
  }

  async answer<Job, Answer>(question: Question<Job, Answer>, job: Job): Promise<Answer> {
    if (typeof question === 'function') return question(this, job);
    const pass = question as Pass<Job, Statistics>;
    const { runner } = this;
    if (!runner.shares) return sumOn(runner, pass, job) as Answer;
    const sums = await together(runner.shares.map((share) => sumOn(share, pass, job)));
    return sums.reduce(added) as Answer;
  }
}

async function sumOn<Job>(
  runner: Runner,
  pass: Pass<Job, Statistics>,
  job: Job,
): Promise<Statistics> {
  let sums: Statistics | undefined;
  await runner.each(pass, job, (part) => {
    sums = added(sums, part);
  });
  return sums as Statistics;
}
