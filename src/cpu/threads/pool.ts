import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { ExactSums, ReassignJob } from '../../core/jobs.js';
import type { Task } from '../../core/task.js';
import type { Values } from '../../data/grid.js';
import {
  type BoundedRows,
  type NamedLoop,
  runBlocks,
  type Span,
  type ThreadOrder,
  type Threads,
  type WeightedValues,
} from '../blocks.js';
import type { HelperOrder } from './board.js';
import { workerSource } from './compiled.js';
import { Crew } from './crew.js';
import { SharedCopies } from './shared-copies.js';

const MOST_THREADS = 16;

/** A thread ends when it has been idle this long, which frees the rows that it last read. */
const IDLE_MILLISECONDS = 1000;

/** A message that has a thread call a function which its program knows by name. */
export interface ChoreOrder {
  readonly chore: string;
  readonly args: unknown[];
}

export type Order = ThreadOrder | ChoreOrder | HelperOrder;

/** Holds one message. Deno would visit every number of a bare one, in search of ports. */
export type Envelope<Message> = Set<Message>;

interface PendingReply {
  resolve(results: unknown[]): void;
  reject(error: unknown): void;
}

/** A worker thread, started when it is needed, that keeps the process alive only while it works. */
class PoolThread {
  readonly waiting: PendingReply[] = [];
  private worker?: Worker;
  private idle?: ReturnType<typeof setTimeout>;

  get awake(): boolean {
    return this.worker !== undefined;
  }

  run(order: Order): Promise<unknown[]> {
    return new Promise((resolve, reject) => {
      clearTimeout(this.idle);
      this.worker ??= this.start();
      this.worker.postMessage(new Set([order]));
      this.worker.ref();
      this.waiting.push({ resolve, reject });
    });
  }

  private start(): Worker {
    const worker = new Worker(workerSource, { eval: true, execArgv: [] });
    worker.on('message', ([results]: Envelope<unknown[]>) => {
      this.waiting.shift()?.resolve(results);
      if (this.waiting.length === 0) this.rest(worker);
    });
    worker.on('error', (error: unknown) => {
      this.worker = undefined;
      for (const reply of this.waiting.splice(0)) reply.reject(error);
    });
    // If its first message cannot be sent, it must not keep the process alive.
    worker.unref();
    return worker;
  }

  private rest(worker: Worker): void {
    worker.unref();
    this.idle = setTimeout(() => {
      this.worker = undefined;
      void worker.terminate();
    }, IDLE_MILLISECONDS);
    (this.idle as unknown as { unref(): void }).unref();
  }
}

class ThreadPool implements Threads {
  readonly count = Math.min(availableParallelism(), MOST_THREADS);
  private readonly pool = Array.from({ length: this.count }, () => new PoolThread());
  private readonly copies = new SharedCopies();
  /** By the limits of their bounds. */
  private readonly crews = new WeakMap<Values, Crew>();
  /** The crew whose helpers may be holding the threads. */
  private hired?: Crew;
  private broken = false;

  get awake(): boolean {
    return this.pool[0].awake;
  }

  get usable(): boolean {
    return this.count > 1 && !this.broken;
  }

  share<Numbers extends Values>(values: Numbers): Numbers {
    return this.copies.of(values);
  }

  recycle(copy: Values): void {
    const crew = this.crews.get(copy);
    if (crew === this.hired) this.dismiss();
    if (crew) this.copies.recycle(crew.numbers);
    this.copies.recycle(copy);
  }

  async run<Job, Result>(
    pass: NamedLoop<Job, Result>,
    rows: WeightedValues,
    job: Job,
    span: Span,
  ): Promise<Result[]> {
    try {
      return (await this.send({ pass: pass.name, rows, job, span })) as Result[];
    } catch {
      // Some hosts forbid threads. This one gives the same result.
      this.broken = true;
      // The thread may have taken some of the bounds on to the new centres already.
      return runBlocks(pass, { ...rows, bounds: undefined }, job, span);
    }
  }

  sumTogether(
    pass: NamedLoop<ReassignJob, ExactSums>,
    rows: BoundedRows,
    job: ReassignJob,
    span: Span,
    task: Task,
  ): Promise<ExactSums | undefined> {
    const { limits } = rows.bounds.entries;
    const crew = this.crews.get(limits) ?? new Crew(this, pass, rows, job, span);
    this.crews.set(limits, crew);
    return crew.sum(rows, job, task);
  }

  /** A seat always gets the same thread, so that a helper has left before its successor comes. */
  async hire(crew: Crew, order: HelperOrder): Promise<void> {
    if (crew !== this.hired) this.dismiss();
    this.hired = crew;
    await this.pool[order.seat - 1].run(order).catch(() => {
      this.broken = true;
    });
  }

  /** Runs `here` on a thread, whose program has it under the name `chore`. */
  async call<Args extends unknown[], Result>(
    chore: string,
    here: (...args: Args) => Result,
    ...args: Args
  ): Promise<Awaited<Result>> {
    try {
      if (!this.broken) return (await this.send({ chore, args }))[0] as Awaited<Result>;
    } catch {
      this.broken = true;
    }
    return await here(...args);
  }

  private send(order: Order): Promise<unknown[]> {
    this.dismiss();
    return this.pool.reduce((a, b) => (b.waiting.length < a.waiting.length ? b : a)).run(order);
  }

  private dismiss(): void {
    this.hired?.dismiss();
    this.hired = undefined;
  }
}

export const pool: ThreadPool = new ThreadPool();

export const threads: Threads | undefined = pool;
