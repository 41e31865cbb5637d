import type { Statistics } from '../core/passes.js';
import type { Task } from '../core/task.js';
import { type Frame, frameOfRows } from '../data/frame.js';
import { summarize, type Table } from '../data/table.js';
import type { Backend, Resident } from './backend.js';
import { GpuBackend } from './gpu-backend.js';
import { cpuBackend } from './host-backend.js';
import type { Pass, Runner } from './pass.js';

/** Weighted rows on a back end, for the length of one call. Algorithms see nothing else of either. */
export class Dataset {
  private constructor(
    readonly table: Table,
    readonly frame: Frame,
    readonly backend: Backend,
    readonly task: Task,
    readonly runner: Runner,
  ) {}

  /** Lends `work` rows that the back end already holds. */
  static over<Result>(
    resident: Resident,
    table: Table,
    backend: Backend,
    task: Task,
    work: (data: Dataset) => Promise<Result>,
  ): Promise<Result> {
    return resident.weighted(table.weights, task, (runner) =>
      work(new Dataset(table, resident.frame, backend, task, runner)),
    );
  }

  /** Loads the rows, lends them to `work`, and frees them however that ends. */
  static async of<Result>(
    table: Table,
    backend: Backend,
    task: Task,
    work: (data: Dataset) => Promise<Result>,
    frame: Frame = frameOfRows(table),
  ): Promise<Result> {
    const resident = await backend.load(table, frame, task);
    try {
      return await Dataset.over(resident, table, backend, task, work);
    } finally {
      resident.dispose();
    }
  }

  get isFloat32(): boolean {
    return this.backend instanceof GpuBackend;
  }

  /** Lends `work` the same rows on the CPU, for what float32 cannot do. */
  onHost<Result>(work: (data: Dataset) => Promise<Result>): Promise<Result> {
    return Dataset.of(this.table, cpuBackend, this.task, work, this.frame);
  }

  /** Lends `work` other rows on the same back end: a sample, say. */
  async beside<Result>(
    values: Float64Array,
    weights: Float64Array | undefined,
    work: (data: Dataset) => Promise<Result>,
  ): Promise<Result> {
    const { columns } = this.table;
    const table = await summarize(
      { rows: values.length / columns, columns, values },
      weights,
      this.task,
    );
    return Dataset.of(table, this.backend, this.task, work);
  }

  /** The pass's statistics over all rows, added up in float64. */
  async sum<Job, Sums extends Statistics>(pass: Pass<Job, Sums>, job: Job): Promise<Sums> {
    let sums: Sums | undefined;
    await this.runner.each(pass, job, (part) => {
      if (sums) addTo(sums, part);
      else sums = part;
    });
    return sums as Sums;
  }

  /** The pass's `width` results for each row. */
  collect<Job>(pass: Pass<Job, Float64Array>, job: Job, width = 1): Promise<Float64Array> {
    return this.fill(new Float64Array(this.table.rows * width), pass, job);
  }

  /** The pass's one whole number for each row. */
  labels<Job>(pass: Pass<Job, Float64Array>, job: Job): Promise<Int32Array> {
    return this.fill(new Int32Array(this.table.rows), pass, job);
  }

  private async fill<Job, Target extends Float64Array | Int32Array>(
    target: Target,
    pass: Pass<Job, Float64Array>,
    job: Job,
  ): Promise<Target> {
    const width = target.length / this.table.rows;
    await this.runner.each(pass, job, (part, firstRow) => target.set(part, firstRow * width));
    return target;
  }
}

function addTo(sums: Statistics, part: Statistics): void {
  for (const name of Object.keys(sums)) {
    const [target, source] = [sums[name], part[name]];
    for (let i = 0; i < target.length; i++) target[i] += source[i];
  }
}
