// The program of a CPU thread in Node.
import { parentPort } from 'node:worker_threads';
import { CHORES } from './algorithms/word-aligner/threads/chores.js';
import { runBlocks } from './cpu/blocks.js';
import { help } from './cpu/threads/board.js';
import type { Envelope, Order } from './cpu/threads/pool.js';
import { loadWasm } from './cpu/wasm/module.js';
import { PASSES } from './passes.js';

async function resultsOf(order: Order): Promise<unknown[]> {
  if ('chore' in order) {
    const chore = CHORES[order.chore as keyof typeof CHORES] as (...args: unknown[]) => unknown;
    return [await chore(...order.args)];
  }
  const [forms] = PASSES.filter(({ name }) => name === order.pass);
  if (!('board' in order)) return runBlocks(forms, order.rows, order.job as never, order.span);
  help(forms as never, order);
  return [];
}

/** The pool tells replies apart by their order, so each waits for the last, and the first for WebAssembly. */
let replied: Promise<unknown> = loadWasm();

function answer([order]: Envelope<Order>): void {
  replied = replied.then(async () => parentPort?.postMessage(new Set([await resultsOf(order)])));
}

// Deno drops the messages that come before there is a listener.
parentPort?.on('message', answer);
