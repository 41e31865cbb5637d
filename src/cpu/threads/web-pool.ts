import { Task } from '../../core/task.js';
import { inSlices, type Values } from '../../data/grid.js';
import {
  type NamedLoop,
  runBlocks,
  type Span,
  type Threads,
  type WeightedValues,
} from '../blocks.js';
import type { PieceOrder, WebWorker } from './web-worker.js';

const MOST_WORKERS = 16;

/** The workers end when they have been idle this long, which frees the rows that they keep. */
const IDLE_MILLISECONDS = 1000;

type PassAndJob = Pick<PieceOrder, 'pass' | 'job'>;

/** A span of rows that a worker keeps. */
interface Piece {
  readonly id: number;
  readonly worker: WebWorker;
}

/** By the span's first and last row. */
type Pieces = Map<string, Piece>;

async function copyOf(
  { columns, values, rowScales, weights }: WeightedValues,
  { first, end }: Span,
  task: Task,
): Promise<WeightedValues> {
  const source = values.subarray(first * columns, end * columns);
  const copy = new (values instanceof Float32Array ? Float32Array : Float64Array)(source.length);
  await inSlices({ rows: end - first, columns }, task, (top, bottom) =>
    copy.set(source.subarray(top * columns, bottom * columns), top * columns),
  );
  return {
    columns,
    values: copy,
    rowScales: rowScales?.slice(first, end),
    weights: weights.slice(first, end),
  };
}

function forgetAll(pieces: Pieces): void {
  pieces.forEach(({ id, worker }) => worker.forget(id));
  pieces.clear();
}

/**
 * Ordinary pages cannot share memory between threads. So the spans of a pass are dealt out to the
 * workers in turn, and each keeps a copy of its own for the passes that follow.
 */
class WorkerPool implements Threads {
  private workers: WebWorker[] = [];
  private readonly tables = new Map<Values, Pieces>();
  private readonly page = new Task();
  /** The work on the page's thread, which goes one step at a time. */
  private queue: Promise<unknown> = Promise.resolve();
  private starting?: Promise<void>;
  private idle?: ReturnType<typeof setTimeout>;
  private running = 0;
  private dealt = 0;
  private broken = false;

  get count(): number {
    const cores = typeof navigator === 'undefined' ? 1 : navigator.hardwareConcurrency;
    return Math.min(cores || 1, MOST_WORKERS);
  }

  get awake(): boolean {
    return this.starting !== undefined;
  }

  get usable(): boolean {
    return typeof Worker !== 'undefined' && this.count > 1 && !this.broken;
  }

  /** Copies nothing yet. The view that it returns stands for the table until `recycle`. */
  share<Numbers extends Values>(values: Numbers): Numbers {
    const view = values.subarray(0) as Numbers;
    this.tables.set(view, new Map());
    return view;
  }

  recycle(view: Values): void {
    const pieces = this.tables.get(view);
    if (pieces) forgetAll(pieces);
    this.tables.delete(view);
  }

  async run<Job, Result>(
    pass: NamedLoop<Job, Result>,
    rows: WeightedValues,
    job: Job,
    span: Span,
  ): Promise<Result[]> {
    if (!this.broken) {
      try {
        return (await this.onWorker({ pass: pass.name, job }, rows, span)) as Result[];
      } catch {
        // The page forbids workers, or one ran out of memory. This thread gives the same result.
        this.broken = true;
        this.stop();
      }
    }
    const results: Result[] = [];
    for (let first = span.first; first < span.end; first += span.step) {
      const block = { ...span, first, end: Math.min(first + span.step, span.end) };
      await this.inTurn(() => results.push(...runBlocks(pass, rows, job, block)));
    }
    return results;
  }

  private async onWorker(order: PassAndJob, rows: WeightedValues, span: Span): Promise<unknown[]> {
    clearTimeout(this.idle);
    this.running++;
    try {
      this.starting ??= this.start();
      await this.starting;
      const { reply } = await this.inTurn(() => this.send(order, rows, span));
      return await reply;
    } finally {
      if (--this.running === 0) this.idle = setTimeout(() => this.stop(), IDLE_MILLISECONDS);
    }
  }

  /** The reply is wrapped, so that the queue does not wait for it. */
  private async send(
    { pass, job }: PassAndJob,
    rows: WeightedValues,
    span: Span,
  ): Promise<{ reply: Promise<unknown[]> }> {
    const { first, end } = span;
    const history = rows.bounds?.history;
    const order = { pass, job, history, span: { ...span, first: 0, end: end - first } };
    const key = `${first}-${end}`;
    const kept = this.tables.get(rows.values)?.get(key);
    if (kept) return { reply: kept.worker.run({ ...order, piece: kept.id }) };

    const copy = await copyOf(rows, span, this.page);
    const pieces = this.tables.get(rows.values);
    // This pass cuts the rows otherwise than the last one did.
    if (pieces && first === 0) forgetAll(pieces);
    const id = this.dealt++;
    const worker = this.workers[id % this.workers.length];
    const reply = worker.run({ ...order, piece: id, rows: copy });
    // An aborted call may have released its rows already.
    if (pieces) pieces.set(key, { id, worker });
    else worker.forget(id);
    return { reply };
  }

  /** Lets the page paint between steps. */
  private inTurn<Value>(step: () => Value | Promise<Value>): Promise<Value> {
    const done = this.queue.then(() => this.page.checkpoint()).then(step);
    this.queue = done.catch(() => undefined);
    return done;
  }

  private async start(): Promise<void> {
    // A bundler makes this a file of its own, which a page that needs no workers never loads.
    const { startWorkers } = await import('./web-worker.js');
    this.workers = await startWorkers(this.count);
  }

  private stop(): void {
    for (const worker of this.workers) worker.end();
    this.tables.forEach((pieces) => pieces.clear());
    this.starting = undefined;
  }
}

export const threads: Threads | undefined = /* @__PURE__ */ new WorkerPool();
