import { type Backend, type BackendFacts, jointFacts, type Resident } from '../backends/backend.js';
import { combined, type RowPass, type SumPass, type Visit } from '../backends/pass.js';
import type { Statistics } from '../core/jobs.js';
import type { JobSchema } from '../core/message-schemas.js';
import type { Schema } from '../core/schema.js';
import type { Task } from '../core/task.js';
import type { Filling } from '../data/filled.js';
import type { Frame } from '../data/frame.js';
import type { Summary } from '../data/table.js';
import type { MemoryRows } from './memory-rows.js';

/** What a fit asks of a part of the rows when no pass will do, such as "draw these rows". */
export interface Query<Job, Answer> {
  readonly name: string;
  readonly jobSchema: JobSchema<Job>;
  answerSchema(job: Job, part: Summary): Schema<Answer>;
  answer(part: MemoryRows, job: Job): Promise<Answer>;
}

/** Whatever can be asked of a part where it lies. Jobs and answers are plain data, and small. */
export type Question<Job, Answer> = Query<Job, Answer> | SumPass<Job, Answer & Statistics>;

/**
 * The weighted rows as a fit sees them, until `release`. They come in parts: one if they are in
 * memory, the batches of a stream, or the shards of a cluster.
 */
export abstract class Rows {
  /** The summary of all rows. */
  abstract readonly summary: Summary;
  /** The summary of each part, in order. */
  abstract readonly parts: readonly Summary[];
  /** Whether a fit should keep a label for each row. */
  abstract readonly keepsLabels: boolean;

  constructor(
    readonly frame: Frame,
    /** The back ends in this process. Any sample of the rows goes to them too. */
    readonly backends: readonly Backend[],
    readonly task: Task,
  ) {}

  /** The back ends that run the passes, seen as one. */
  get backend(): BackendFacts {
    return jointFacts(this.backends);
  }

  /** Only if all the rows lie on one device, and that runs tuned shaders. */
  get tuned(): Resident['tuned'] {
    return undefined;
  }

  /** Only if the rows have gaps, and their filled table lies on such a device. */
  async filledOnDevice(): Promise<{ rows: Rows; filling: Filling } | undefined> {
    return undefined;
  }

  /** Whether the back ends remember each row's centre from pass to pass. */
  get keepsBounds(): boolean {
    return false;
  }

  /** Hands over the answers in the parts' order. A part with no weight is not asked. */
  abstract ask<Job, Answer>(
    question: Question<Job, Answer>,
    jobOf: (part: number) => Job,
    visit: (answer: Answer, part: number) => void,
  ): Promise<void>;

  /** Hands over a pass's results for each row, some rows at a time, in any order. */
  abstract each<Job>(pass: RowPass<Job>, job: Job, visit: Visit<Float64Array>): Promise<void>;

  abstract release(): void | Promise<void>;

  /** The statistics of all rows, joined in float64. */
  async sum<Job, Sums extends Statistics>(pass: SumPass<Job, Sums>, job: Job): Promise<Sums> {
    let sums: Sums | undefined;
    await this.ask<Job, Sums>(
      pass,
      () => job,
      (part) => {
        sums = combined(pass, sums, part);
      },
    );
    return sums as Sums;
  }

  /** The pass's results for all rows, row after row. */
  async collect<Job>(pass: RowPass<Job>, job: Job): Promise<Float64Array> {
    const width = pass.width(job);
    const results = new Float64Array(this.summary.rows * width);
    await this.each(pass, job, (part, firstRow) => results.set(part, firstRow * width));
    return results;
  }

  /** The same, for a pass that gives each row one whole number. */
  async labels<Job>(pass: RowPass<Job>, job: Job): Promise<Int32Array> {
    const labels = new Int32Array(this.summary.rows);
    await this.each(pass, job, (part, firstRow) => labels.set(part, firstRow));
    return labels;
  }
}

/** Lends `work` the rows, and releases them however it ends. */
export async function using<Some extends Rows, Result>(
  opening: Promise<Some>,
  work: (rows: Some) => Promise<Result>,
): Promise<Result> {
  const rows = await opening;
  try {
    return await work(rows);
  } finally {
    await rows.release();
  }
}
