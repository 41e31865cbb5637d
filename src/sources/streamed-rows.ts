import type { Backend } from '../backends/backend.js';
import type { RowPass, Visit } from '../backends/pass.js';
import { LIMITS } from '../core/limits.js';
import type { Task } from '../core/task.js';
import type { Frame } from '../data/frame.js';
import type { Summary, Table } from '../data/table.js';
import { MemoryRows } from './memory-rows.js';
import { type Question, Rows, using } from './rows.js';
import type { SurveyedStream } from './surveyed-stream.js';

/** Rows that are read anew for each pass, and visit the back end a batch at a time. */
export class StreamedRows extends Rows {
  readonly parts: readonly Summary[];
  readonly keepsLabels: boolean;
  /** Each GPU keeps its scratch memory from one batch to the next. */
  private readonly holds = this.backends.map(({ gpu }) => gpu?.hold());

  constructor(
    private readonly stream: SurveyedStream,
    readonly summary: Summary,
    frame: Frame,
    backends: readonly Backend[],
    task: Task,
  ) {
    super(frame, backends, task);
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
      visit(await using(this.load(table), (batch) => batch.answer(question, jobOf(part))), part);
    });
  }

  each<Job>(pass: RowPass<Job>, job: Job, visit: Visit<Float64Array>): Promise<void> {
    return this.stream.read((table, _, firstRow) =>
      using(this.load(table), (batch) =>
        batch.each(pass, job, (results, row) => visit(results, firstRow + row)),
      ),
    );
  }

  release(): void {
    for (const letGo of this.holds) letGo?.();
  }

  private load(table: Table): Promise<MemoryRows> {
    return MemoryRows.load(table, this.frame, this.backends, this.task);
  }
}
