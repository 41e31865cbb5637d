import { parentPort } from 'node:worker_threads';
import { runBlocks, type Span, type WeightedRows } from '../blocks.js';
import { LOOPS } from './loops.js';

export interface Order {
  readonly loop: number;
  readonly rows: WeightedRows;
  readonly job: unknown;
  readonly span: Span;
}

parentPort?.on('message', ({ loop, rows, job, span }: Order) => {
  parentPort?.postMessage(runBlocks(LOOPS[loop], rows, job as never, span));
});
