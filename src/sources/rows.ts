import type { Processor } from '../backends/backend.js';
import type { Pass, Visit } from '../backends/pass.js';
import type { Statistics } from '../core/passes.js';
import type { Task } from '../core/task.js';
import type { Frame } from '../data/frame.js';
import type { Summary } from '../data/table.js';
import type { MemoryRows } from './memory-rows.js';

/**
 * What is asked of each part of the rows, where it lies: the sums of a pass, or a function of the
 * part. Jobs and answers are plain data, and answers are small.
 */
export type Question<Job, Answer> =
  Pass<Job, Answer> | ((part: MemoryRows, job: Job) => Promise<Answer>);

/**
 * Weighted rows, for the length of one call. They come in parts: one if they are in memory, the
 * batches of a stream, or the shards of a cluster. A fit needs nothing else of them.
 */
export abstract class Rows {
  /** Of all rows. */
  abstract readonly summary: Summary;
  /** Of each part, in order. */
  abstract readonly parts: readonly Summary[];
  abstract readonly frame: Frame;
  abstract readonly backend: Pick<Processor, 'name' | 'lost'>;
  abstract readonly task: Task;

  /** Hands over the answers in the parts' order. A part with no weight is not asked. */
  abstract ask<Job, Answer>(
    question: Question<Job, Answer>,
    jobOf: (part: number) => Job,
    visit: (answer: Answer, part: number) => void,
  ): Promise<void>;

  /** Hands over a pass's results for each row, some rows at a time, in any order. */
  abstract each<Job>(
    pass: Pass<Job, Float64Array>,
    job: Job,
    visit: Visit<Float64Array>,
  ): Promise<void>;

  /** Lends `work` other rows, in memory: a sample, say. */
  abstract beside<Result>(
    values: Float64Array,
    weights: Float64Array | undefined,
    work: (data: MemoryRows) => Promise<Result>,
  ): Promise<Result>;

  /** Whether a fit should keep a label for each row. */
  abstract readonly keepsLabels: boolean;

  get isFloat32(): boolean {
    return this.backend.name.split('+').some((name) => name !== 'cpu' && name !== 'reference');
  }

  /** The statistics of all rows, added up in float64. */
  async sum<Job, Sums extends Statistics>(question: Question<Job, Sums>, job: Job): Promise<Sums> {
    let sums: Sums | undefined;
    await this.ask(
      question,
      () => job,
      (part) => {
        sums = added(sums, part);
      },
    );
    return sums as Sums;
  }

  /** The pass's `width` results for each row. */
  collect<Job>(pass: Pass<Job, Float64Array>, job: Job, width = 1): Promise<Float64Array> {
    return this.fill(new Float64Array(this.summary.rows * width), pass, job);
  }

  /** The pass's one whole number for each row. */
  labels<Job>(pass: Pass<Job, Float64Array>, job: Job): Promise<Int32Array> {
    return this.fill(new Int32Array(this.summary.rows), pass, job);
  }

  private async fill<Job, Target extends Float64Array | Int32Array>(
    target: Target,
    pass: Pass<Job, Float64Array>,
    job: Job,
  ): Promise<Target> {
    const width = target.length / this.summary.rows;
    await this.each(pass, job, (part, firstRow) => target.set(part, firstRow * width));
    return target;
  }
}

/** Adds `part` into `sums`, or begins with it. */
export function added<Sums extends Statistics>(sums: Sums | undefined, part: Sums): Sums {
  if (!sums) return part;
  for (const name of Object.keys(sums)) {
    const [target, source] = [sums[name], part[name]];
    for (let i = 0; i < target.length; i++) target[i] += source[i];
  }
  return sums;
}
