import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Schema } from '../../core/schema.js';
import {
  type BackendChoice,
  count,
  type Frame,
  InputError,
  inSlices,
  inView,
  isPlain,
  isRecordList,
  type MemoryRows,
  messageOf,
  ownTable,
  PASSES,
  placeLasting,
  QUERIES,
  type Question,
  Reader,
  type Survey,
  summarize,
  surveyOf,
  type Table,
  Task,
  tableSource,
  type View,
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

/** The rows as one view shows them. */
interface Shown extends Survey {
  readonly view: View;
  readonly table: Table;
}

/** One shard on a worker: its rows stay on their device between requests, which come one at a time. */
export class HeldShard {
  private loaded?: MemoryRows;
  /** Only the latest is kept, since each may hold a copy of the rows. */
  private shown?: Shown;

  private constructor(
    readonly name: string,
    readonly description: Description,
    private readonly table: Table,
    private readonly choice: BackendChoice,
  ) {}

  static async of(shard: Shard, choice: BackendChoice, task: Task): Promise<HeldShard> {
    const { name, data, sampleWeight } = shard;
    const isKeyed = isRecordList(data) || undefined;
    const reader = new Reader({
      columns: isKeyed || shard.categorical ? shard.columnNames : undefined,
      categorical: shard.categorical,
      allowsGaps: shard.missing === 'marginalize',
    });
    const table = await ownTable(data, reader, sampleWeight, task).catch((error: unknown) => {
      throw error instanceof InputError
        ? new InputError(`Shard '${name}': ${error.message}`)
        : error;
    });
    const columnNames = (reader.names ?? shard.columnNames)?.slice();
    if (columnNames && columnNames.length !== table.columns) {
      throw new InputError(
        `Shard '${name}' has ${count(table.columns, 'column')}, but ` +
          `${count(columnNames.length, 'name')} for them. Give one name for each column.`,
      );
    }
    const digest = await digestOf(table, columnNames, task);
    return new HeldShard(
      name,
      { ...surveyOf(table), digest, columnNames, isKeyed, levels: reader.levels },
      table,
      choice,
    );
  }

  /** The rows on their device. They go up again only for another view or frame, or after its loss. */
  async load(
    table: Table = this.loaded?.table ?? this.table,
    frame: Frame = this.loaded?.frame ?? this.description.frame,
  ): Promise<MemoryRows> {
    const held = this.loaded;
    const isSame = (part: 'origin' | 'unit'): boolean =>
      isDeepStrictEqual(held?.frame[part], frame[part]);
    if (held?.table === table && !held.backend.lost && isSame('origin') && isSame('unit'))
      return held;
    this.release();
    this.loaded = await placeLasting(tableSource(table, new Task(), frame), this.choice);
    return this.loaded;
  }

  release(): void {
    this.loaded?.release();
    this.loaded = undefined;
  }

  async reply(message: unknown): Promise<Reply<unknown>> {
    try {
      const { order, view = {} } = read(requestSchema, message);
      const { table, summary, frame } = await this.show(view);
      if (order) return await this.answer(order, table);
      const { columnNames: all, ...description } = this.description;
      const columnNames = isPlain(view) ? all : undefined;
      return answered(await this.load(), { ...description, columnNames, summary, frame });
    } catch (error) {
      return { error: messageOf(error), isInput: error instanceof InputError };
    }
  }

  private async show(view: View): Promise<Shown> {
    if (isPlain(view)) return { ...this.description, view, table: this.table };
    if (this.shown && isDeepStrictEqual(this.shown.view, view)) return this.shown;
    const task = new Task();
    const table = await summarize(await inView(this.table, view, task), this.table.weights, task);
    this.shown = { ...surveyOf(table), view, table };
    return this.shown;
  }

  private async answer(order: Order, table: Table): Promise<Reply<unknown>> {
    if (order.digest !== this.description.digest) {
      throw new InputError(
        'It holds other rows than the shard had at connect(). Give all workers of a shard the ' +
          'same rows, and connect again after changing them.',
      );
    }
    const question = QUESTIONS.find(({ name }) => name === order.question);
    if (!question) {
      throw new Error('It does not know the question. Run one version of gpu-em everywhere.');
    }
    const job = read(question.jobSchema(table), order.job);
    const data = await this.load(table, read(frameSchema(table.columns), order.frame));
    return answered(data, await data.answer(question, job));
  }
}
