import type { Span, WeightedValues } from '../blocks.js';
import type { History } from '../bounds.js';
import { loadWasm } from '../wasm/module.js';
import { workerSource } from './web/compiled.js';

/** Runs a pass on a piece of the rows. The rows come only the first time, and the worker keeps them. */
export interface PieceOrder {
  readonly pass: string;
  readonly job: unknown;
  readonly span: Span;
  /** Each worker has entries of its own. */
  readonly history?: History;
  readonly piece: number;
  readonly rows?: WeightedValues;
}

/** A worker answers `start` once it is ready, an order with each block's result, and `forget` never. */
export type WorkerMessage =
  { readonly start: { readonly withWasm: boolean } } | PieceOrder | { readonly forget: number };

/** Some browsers refuse a worker without saying so. */
const STARTING_MILLISECONDS = 10_000;

interface AwaitedMessage {
  resolve(results: unknown[]): void;
  reject(error: unknown): void;
}

/** A Web Worker, and the replies that it owes. */
export class WebWorker {
  readonly started: Promise<unknown>;
  private readonly worker: Worker;
  private readonly waiting: AwaitedMessage[] = [];
  private ended = false;

  constructor(url: string, withWasm: boolean) {
    this.worker = new Worker(url, { name: 'gpu-em' });
    this.worker.onmessage = ({ data }): void => this.waiting.shift()?.resolve(data);
    this.worker.onmessageerror = (): void => this.end();
    this.worker.onerror = (event): void => {
      // Or the page would see it as an error of its own.
      event.preventDefault();
      this.end();
    };
    const timer = setTimeout(() => this.end(), STARTING_MILLISECONDS);
    const stopTimer = (): void => clearTimeout(timer);
    this.worker.postMessage({ start: { withWasm } });
    this.started = this.reply();
    this.started.then(stopTimer, stopTimer);
  }

  /** The order's rows move to the worker, so they must be a copy. */
  run(order: PieceOrder): Promise<unknown[]> {
    const moved = order.rows ? [order.rows.values.buffer, order.rows.weights.buffer] : [];
    this.worker.postMessage(order, moved);
    return this.reply();
  }

  forget(piece: number): void {
    this.worker.postMessage({ forget: piece });
  }

  /** Frees its rows, and rejects the replies that it owes. */
  end(): void {
    this.ended = true;
    this.worker.terminate();
    for (const reply of this.waiting.splice(0)) reply.reject(new Error('The worker has ended.'));
  }

  private reply(): Promise<unknown[]> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ resolve, reject });
      if (this.ended) this.end();
    });
  }
}

/** One worker starts before the others, so that a page that forbids them is asked only once. */
export async function startWorkers(count: number): Promise<WebWorker[]> {
  const withWasm = await loadWasm();
  const url = URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));
  const workers: WebWorker[] = [];
  try {
    for (const wanted of [1, count]) {
      while (workers.length < wanted) workers.push(new WebWorker(url, withWasm));
      await Promise.all(workers.map(({ started }) => started));
    }
    return workers;
  } catch (error) {
    for (const worker of workers) worker.end();
    throw error;
  } finally {
    URL.revokeObjectURL(url);
  }
}
