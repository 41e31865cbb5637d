// The program of a CPU thread in Node.
import { parentPort } from 'node:worker_threads';
import { type Loop, runBlocks, type ThreadOrder } from './cpu/blocks.js';
import { PASSES } from './passes.js';

parentPort?.on('message', ({ pass, rows, job, span }: ThreadOrder) => {
  const [{ plain }] = PASSES.filter(({ name }) => name === pass);
  parentPort?.postMessage(runBlocks(plain as Loop<unknown, unknown>, rows, job, span));
});
