// The program of a CPU thread in Node.
import { parentPort } from 'node:worker_threads';
import { runBlocks, type ThreadOrder } from './cpu/blocks.js';
import { loadWasm } from './cpu/wasm/module.js';
import { PASSES } from './passes.js';

function answer({ pass, rows, job, span }: ThreadOrder): void {
  const [forms] = PASSES.filter(({ name }) => name === pass);
  parentPort?.postMessage(runBlocks(forms, rows, job as never, span));
}

// Messages wait until there is a listener.
void loadWasm().then(() => parentPort?.on('message', answer));
