import type { Frame, Question, Summary, Task } from '../library.js';
import { cpuBackend, InputError, MemoryRows, Rows } from '../library.js';
import { nameOf } from './questions.js';
import type { ShardQueue } from './shard-queue.js';
import type { Answered, Description } from './wire.js';

export function noRowResults(): InputError {
  return new InputError(
    'A cluster gives no result for each row: those would have to cross the network. Use fit, ' +
      'save the model, and predict where the rows are.',
  );
}

/** Rows that workers hold. Each question goes to all shards at once. */
export class ShardedRows extends Rows {
  readonly parts: readonly Summary[];
  readonly keepsLabels = false;
  private readonly backends: string[];
  private hasFailed = false;

  constructor(
    private readonly queues: readonly ShardQueue[],
    private readonly shards: readonly Answered<Description>[],
    readonly summary: Summary,
    /** One for all shards: a shard's own might not reach the other shards' centres. */
    readonly frame: Frame,
    readonly task: Task,
  ) {
    super();
    this.parts = shards.map(({ answer }) => answer.summary);
    this.backends = shards.map(({ backend }) => backend);
  }

  get backend(): Rows['backend'] {
    return { name: this.backends.join('+'), lost: this.hasFailed };
  }

  async ask<Job, Answer>(
    question: Question<Job, Answer>,
    jobOf: (part: number) => Job,
    visit: (answer: Answer, part: number) => void,
  ): Promise<void> {
    await this.task.checkpoint();
    const [name, known] = nameOf(question);
    const asked = this.queues.map((queue, part) => {
      const { digest, summary } = this.shards[part].answer;
      const order = { question: name, digest, frame: this.frame, job: jobOf(part) };
      return queue.request(known.answer(order.job, summary), order);
    });
    const replies = await this.task.unlessAborted(Promise.all(asked)).catch((error: unknown) => {
      this.hasFailed = true;
      throw error;
    });
    replies.forEach(({ backend, answer }, part) => {
      this.backends[part] = backend;
      visit(answer as Answer, part);
    });
  }

  each(): Promise<void> {
    return Promise.reject(noRowResults());
  }

  beside<Result>(
    values: Float64Array,
    weights: Float64Array | undefined,
    work: (data: MemoryRows) => Promise<Result>,
  ): Promise<Result> {
    return MemoryRows.like(this, cpuBackend, values, weights, work);
  }
}
