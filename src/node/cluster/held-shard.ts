import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Schema } from '../../core/schema.js';
import {
  type BackendChoice,
  count,
  type Frame,
  InputError,
  inSlices,
  type MemoryRows,
  messageOf,
  ownTable,
  PASSES,
  placeLasting,
  QUERIES,
  type Question,
  surveyOf,
  type Table,
  Task,
  tableSource,
} from '../library.js';
import type { Shard } from './options.js';
import {
  type Description,
  decode,
  frameSchema,
  type Order,
  type Reply,
  requestSchema,
} from './wire.js';

async function digestOf(table: Table, names: Shard['columnNames'], task: Task): Promise<string> {
  const { columns, values, weights } = table;
  const hash = createHash('sha256').update(JSON.stringify([columns, names]));
  await inSlices(table, task, (first, end) => {
    hash.update(new Float64Array(values.subarray(first * columns, end * columns)));
    hash.update(weights.subarray(first, end));
  });
  return hash.digest('hex');
}

function read<Value>(schema: Schema<Value>, message: unknown): Value {
  try {
    return decode(schema, message);
  } catch (error) {
    throw new Error(
      `It was sent a message with ${messageOf(error)}. Run one version of gpu-em everywhere.`,
    );
  }
}

function answered({ backend: { name, float32 } }: MemoryRows, answer: unknown): Reply<unknown> {
  return { backend: name, float32, answer };
}

/** Everything that a worker will do. Results for each row stay where they are. */
const QUESTIONS = [...PASSES.filter((pass) => 'statistics' in pass), ...QUERIES] as Question<
  unknown,
  unknown
>[];

/** One shard on a worker: its rows stay on their device between requests, which come one at a time. */
export class HeldShard {
  private loaded?: MemoryRows;

  private constructor(
    readonly name: string,
    readonly description: Description,
    private readonly table: Table,
    private readonly choice: BackendChoice,
  ) {}

  static async of(shard: Shard, choice: BackendChoice, task: Task): Promise<HeldShard> {
    const { name, data, sampleWeight } = shard;
    const table = await ownTable(data, sampleWeight, task).catch((error: unknown) => {
      throw error instanceof InputError
        ? new InputError(`Shard '${name}': ${error.message}`)
        : error;
    });
    const columnNames = shard.columnNames?.slice();
    if (columnNames && columnNames.length !== table.columns) {
      throw new InputError(
        `Shard '${name}' has ${count(table.columns, 'column')}, but ` +
          `${count(columnNames.length, 'name')} for them. Give one name for each column.`,
      );
    }
    const digest = await digestOf(table, columnNames, task);
    return new HeldShard(name, { ...surveyOf(table), digest, columnNames }, table, choice);
  }

  /** The rows on their device. They go up again only for another frame, or after its loss. */
  async load(frame: Frame = this.loaded?.frame ?? this.description.frame): Promise<MemoryRows> {
    const held = this.loaded;
    const isSame = (part: 'origin' | 'unit'): boolean =>
      isDeepStrictEqual(held?.frame[part], frame[part]);
    if (held && !held.backend.lost && isSame('origin') && isSame('unit')) return held;
    this.release();
    this.loaded = await placeLasting(tableSource(this.table, new Task(), frame), this.choice);
    return this.loaded;
  }

  release(): void {
    this.loaded?.release();
    this.loaded = undefined;
  }

  async reply(message: unknown): Promise<Reply<unknown>> {
    try {
      const { order } = read(requestSchema, message);
      if (order) return await this.answer(order);
      return answered(await this.load(), this.description);
    } catch (error) {
      return { error: messageOf(error), isInput: error instanceof InputError };
    }
  }

  private async answer(order: Order): Promise<Reply<unknown>> {
    const { summary, digest } = this.description;
    if (order.digest !== digest) {
      throw new InputError(
        'It holds other rows than the shard had at connect(). Give all workers of a shard the ' +
          'same rows, and connect again after changing them.',
      );
    }
    const question = QUESTIONS.find(({ name }) => name === order.question);
    if (!question) {
      throw new Error('It does not know the question. Run one version of gpu-em everywhere.');
    }
    const job = read(question.jobSchema(summary), order.job);
    const data = await this.load(read(frameSchema(summary.columns), order.frame));
    return answered(data, await data.answer(question, job));
  }
}
