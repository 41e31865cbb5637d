import type { Schema } from '../../core/schema.js';
import {
  cpuBackend,
  type Frame,
  InputError,
  type Question,
  Rows,
  type Summary,
  statisticsSchema,
  type Task,
  type View,
} from '../library.js';
import type { ShardQueue } from './shard-queue.js';
import type { Answered, Description } from './wire.js';

export function noRowResults(): InputError {
  return new InputError(
    'A cluster gives no result for each row: those would have to cross the network. Use fit, ' +
      'save the model, and predict where the rows are.',
  );
}

function answerSchema<Job, Answer>(
  question: Question<Job, Answer>,
  job: Job,
  shard: Summary,
): Schema<Answer> {
  if ('answer' in question) return question.answerSchema(job, shard);
  return statisticsSchema(question.statistics(job, shard.columns)) as Schema<Answer>;
}

/** Rows that workers hold. Each question goes to all shards at once. */
export class ShardedRows extends Rows {
  readonly parts: readonly Summary[];
  readonly keepsLabels = false;
  /** Each shard's last reply, which tells where it runs. */
  private replies: readonly Answered<unknown>[];
  private hasFailed = false;

  constructor(
    private readonly queues: readonly ShardQueue[],
    private readonly shards: readonly Answered<Description>[],
    private readonly view: View,
    readonly summary: Summary,
    /** One for all shards: a shard's own might not reach the other shards' centres. */
    frame: Frame,
    task: Task,
    readonly release: () => Promise<void>,
  ) {
    super(frame, [cpuBackend], task);
    this.parts = shards.map(({ answer }) => answer.summary);
    this.replies = shards;
  }

  override get backend(): Rows['backend'] {
    const { replies, hasFailed } = this;
    const name = replies.map(({ backend }) => backend).join('+');
    return { name, float32: replies.some(({ float32 }) => float32), lost: hasFailed };
  }

  override get keepsBounds(): boolean {
    return this.replies.every(({ backend }) => backend === 'cpu');
  }

  async ask<Job, Answer>(
    question: Question<Job, Answer>,
    jobOf: (part: number) => Job,
    visit: (answer: Answer, part: number) => void,
  ): Promise<void> {
    await this.task.checkpoint();
    const asked = this.queues.map((queue, part) => {
      const { digest, summary } = this.shards[part].answer;
      const order = { question: question.name, digest, frame: this.frame, job: jobOf(part) };
      return queue.request(answerSchema(question, order.job, summary), {
        view: this.view,
        order,
      });
    });
    const replies = await this.task.unlessAborted(Promise.all(asked)).catch((error: unknown) => {
      this.hasFailed = true;
      throw error;
    });
    this.replies = replies;
    replies.forEach(({ answer }, part) => {
      visit(answer, part);
    });
  }

  each(): Promise<void> {
    return Promise.reject(noRowResults());
  }
}
