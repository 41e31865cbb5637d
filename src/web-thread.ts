// The program of a CPU thread in a browser.
import { type Loop, runBlocks, type WeightedValues } from './cpu/blocks.js';
import type { WorkerMessage } from './cpu/threads/web-worker.js';
import { PASSES } from './passes.js';

const pieces = new Map<number, WeightedValues>();

onmessage = ({ data: message }: MessageEvent<WorkerMessage>): void => {
  if ('forget' in message) {
    pieces.delete(message.forget);
    return;
  }
  const { pass, job, step, piece } = message;
  if (message.rows) pieces.set(piece, message.rows);
  const rows = pieces.get(piece) as WeightedValues;
  const [{ plain }] = PASSES.filter(({ name }) => name === pass);
  const span = { first: 0, end: rows.weights.length, step };
  postMessage(runBlocks(plain as Loop<unknown, unknown>, rows, job, span));
};

postMessage([]);
