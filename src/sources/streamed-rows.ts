import type { Processor } from '../backends/backend.js';
import type { Pass, Visit } from '../backends/pass.js';
import { LIMITS } from '../core/limits.js';
import type { Task } from '../core/task.js';
import type { Frame } from '../data/frame.js';
import type { Summary, Table } from '../data/table.js';
import { MemoryRows } from './memory-rows.js';
import { type Question, Rows } from './rows.js';
import type { SurveyedStream } from './surveyed-stream.js';

/** Rows that are read anew for each pass, and visit the back end a batch at a time. */
export class StreamedRows extends Rows {
  readonly parts: readonly Summary[];
  readonly keepsLabels: boolean;

  constructor(
    private readonly stream: SurveyedStream,
    readonly summary: Summary,
    readonly frame: Frame,
    readonly backend: Processor,
    readonly task: Task,
  ) {
    super();
    this.parts = stream.parts.map((part) => part.summary);
    this.keepsLabels = summary.rows <= LIMITS.streamLabels;
  }

  ask<Job, Answer>(
    question: Question<Job, Answer>,
    jobOf: (part: number) => Job,
    visit: (answer: Answer, part: number) => void,
  ): Promise<void> {
    return this.stream.read(async (table, part) => {
      if (table.weightedRows === 0) return;
      visit(await this.load(table, (batch) => batch.answer(question, jobOf(part))), part);
    });
  }

  each<Job>(pass: Pass<Job, Float64Array>, job: Job, visit: Visit<Float64Array>): Promise<void> {
    return this.stream.read((table, _, firstRow) =>
      this.load(table, (batch) =>
        batch.each(pass, job, (results, row) => visit(results, firstRow + row)),
      ),
    );
  }

  beside<Result>(
    values: Float64Array,
    weights: Float64Array | undefined,
    work: (data: MemoryRows) => Promise<Result>,
  ): Promise<Result> {
    return MemoryRows.like(this, this.backend, values, weights, work);
  }

  private load<Result>(
    table: Table,
    work: (batch: MemoryRows) => Promise<Result>,
  ): Promise<Result> {
    return MemoryRows.of(table, this.backend, this.task, work, this.frame);
  }
}
