import type { BackendChoice, Cluster } from '../../index.js';
import {
  count,
  type DataRequest,
  InputError,
  isPlain,
  joinSurveys,
  namedIn,
  Prepared,
  type Rows,
  type Source,
  Task,
  type View,
} from '../library.js';
import { Mailbox } from './mailbox.js';
import { type ConnectOptions, checkConnect } from './options.js';
import { Connection } from './redis.js';
import { ShardQueue, Unserved } from './shard-queue.js';
import { noRowResults, ShardedRows } from './sharded-rows.js';
import { type Answered, type Description, descriptionSchema } from './wire.js';

type ClusterAddress = Required<Omit<ConnectOptions, 'signal'>>;

/** Each call has connections of its own, so that nothing is left to close, and scripts can exit. */
async function openQueues(
  { redis, shards, timeout }: ClusterAddress,
  task: Task,
): Promise<{ queues: ShardQueue[]; close: () => Promise<void> }> {
  const connection = await Connection.open(redis, timeout, task);
  const mailbox = new Mailbox(connection);
  const queues = shards.map((name) => new ShardQueue(connection, mailbox, name, timeout));
  const close = (): Promise<void> =>
    connection.close([...queues, mailbox].map((part) => part.close()));
  return { queues, close };
}

async function describe(queue: ShardQueue): Promise<Answered<Description>> {
  const reply = await queue.request(descriptionSchema);
  if ((await queue.digests()).add(reply.answer.digest).size === 1) return reply;
  throw new InputError(
    `Workers hold different rows under the shard name '${queue.name}'. Give them the same rows, ` +
      'or give each set of rows its own name.',
  );
}

/** Names all the shards that nobody serves, not only the first. */
async function describeAll(
  queues: ShardQueue[],
  timeout: number,
): Promise<Answered<Description>[]> {
  const unserved = new Set<ShardQueue>();
  const replies = await Promise.all(
    queues.map((queue) =>
      describe(queue).catch((error: unknown) => {
        if (!(error instanceof Unserved)) throw error;
        unserved.add(queue);
      }),
    ),
  );
  if (unserved.size === 0) return replies as Answered<Description>[];
  const names = queues.filter((queue) => unserved.has(queue)).map(({ name }) => name);
  throw new Unserved(names, timeout);
}

function checkColumns(names: readonly string[], shards: readonly Description[]): void {
  const refuse = (a: number, b: number, has: (shard: Description) => string): never => {
    throw new InputError(
      `Shard '${names[a]}' has ${has(shards[a])}, but shard '${names[b]}' has ${has(shards[b])}. ` +
        'Give all shards the same columns, in the same order.',
    );
  };
  const named = shards.findIndex(({ columnNames }) => columnNames);
  shards.forEach(({ summary, columnNames = [] }, i) => {
    if (summary.columns !== shards[0].summary.columns) {
      refuse(0, i, (shard) => count(shard.summary.columns, 'column'));
    }
    const d = columnNames.findIndex((name, at) => name !== shards[named].columnNames?.[at]);
    if (d >= 0)
      refuse(named, i, (shard) => `${JSON.stringify(shard.columnNames?.[d])} as column ${d}`);
  });
}

class ShardSet extends Prepared implements Cluster {
  readonly shards: readonly string[];
  readonly rows: number;
  readonly columns: number;
  readonly columnNames?: readonly string[];
  // Unlike `private` fields, these are hidden when a cluster is logged, and so is the password.
  readonly #address: ClusterAddress;
  readonly #replies: readonly Answered<Description>[];

  constructor(address: ClusterAddress, replies: readonly Answered<Description>[]) {
    super();
    const descriptions = replies.map(({ answer }) => answer);
    checkColumns(address.shards, descriptions);
    this.#address = address;
    this.#replies = replies;
    const { summary } = joinSurveys(descriptions);
    this.shards = [...address.shards];
    this.rows = summary.rows;
    this.columns = summary.columns;
    this.columnNames = descriptions.find(({ columnNames }) => columnNames)?.columnNames;
  }

  get levels(): Description['levels'] {
    const all = this.#replies.flatMap(({ answer }) => (answer.levels ? [answer.levels] : []));
    if (all.length === 0) return undefined;
    return Array.from({ length: this.columns }, (_, d) => all.flatMap((levels) => levels[d] ?? []));
  }

  isKeyed(): boolean {
    return this.#replies.some(({ answer }) => answer.isKeyed);
  }

  isInMemory(): boolean {
    return false;
  }

  async sourceFor(request: DataRequest, view: View): Promise<Source> {
    const { task, perRow, sampleWeight } = request;
    if (perRow) throw noRowResults();
    if (sampleWeight) {
      throw new InputError(
        "A cluster's weights stay with its rows. Give each shard's sampleWeight to serve().",
      );
    }
    this.#checkBackend(request.choice);
    const replies = isPlain(view) ? this.#replies : await this.#describeIn(view, task);
    const { summary, frame: own } = joinSurveys(replies.map(({ answer }) => answer));
    const frame = request.frame ?? own;
    const open = async (): Promise<Rows> => {
      const { queues, close } = await openQueues(this.#address, task);
      return new ShardedRows(queues, replies, view, summary, frame, task, close);
    };
    return { summary, frame, home: [], open };
  }

  /** The digests stay those of `connect`, so that rows which have changed since are refused. */
  async #describeIn(view: View, task: Task): Promise<Answered<Description>[]> {
    const { queues, close } = await openQueues(this.#address, task);
    const asked = queues.map(async (queue, part) => {
      const reply = await queue.request(descriptionSchema, { view });
      return { ...reply, answer: { ...reply.answer, digest: this.#replies[part].answer.digest } };
    });
    try {
      return await task.unlessAborted(Promise.all(asked));
    } finally {
      await close();
    }
  }

  #checkBackend(choice: BackendChoice): void {
    const wanted = namedIn(choice)
      .map((one) => (typeof one === 'string' ? one : one.name))
      .join('+');
    const other = this.#replies.findIndex(({ backend }) => backend !== wanted);
    if (choice === 'auto' || other < 0) return;
    throw new InputError(
      `Shard '${this.shards[other]}' is on ${this.#replies[other].backend}, but the model names ` +
        `${wanted}. Give the workers the model's backend, or leave the model's out.`,
    );
  }
}

/** Finds the named shards that workers hold. Pass the result to `fit` or `score`. It needs no closing. */
export async function connect(options: ConnectOptions): Promise<Cluster> {
  const { redis, shards, timeout, signal } = checkConnect(options);
  const address = { redis, shards: [...shards], timeout };
  const task = new Task(signal);
  const { queues, close } = await openQueues(address, task);
  try {
    return new ShardSet(address, await task.unlessAborted(describeAll(queues, timeout)));
  } finally {
    await close();
  }
}
