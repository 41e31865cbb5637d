// The program of a CPU thread in a browser.
import { runBlocks, type WeightedValues } from './cpu/blocks.js';
import { type Bounds, noEntries } from './cpu/bounds.js';
import type { PieceOrder, WorkerMessage } from './cpu/threads/web-worker.js';
import { loadWasm } from './cpu/wasm/module.js';
import { PASSES } from './passes.js';

interface HeldPiece {
  readonly rows: WeightedValues;
  bounds?: Bounds;
}

const pieces = new Map<number, HeldPiece>();

/** The entries that the piece's last passes left, or zeros, which are always true. */
function boundsOf(piece: HeldPiece, { history }: PieceOrder): Bounds | undefined {
  if (!history) return undefined;
  const kept = piece.bounds?.history.epoch === history.epoch ? piece.bounds.entries : undefined;
  piece.bounds = {
    history,
    entries: kept ?? noEntries(piece.rows.weights.length, piece.rows.columns),
  };
  return piece.bounds;
}

async function start(withWasm: boolean): Promise<void> {
  if (withWasm) await loadWasm();
  postMessage([]);
}

function run(order: PieceOrder): unknown[] {
  if (order.rows) pieces.set(order.piece, { rows: order.rows });
  const piece = pieces.get(order.piece) as HeldPiece;
  const rows = { ...piece.rows, bounds: boundsOf(piece, order) };
  const [forms] = PASSES.filter(({ name }) => name === order.pass);
  return runBlocks(forms, rows, order.job as never, order.span);
}

onmessage = ({ data }: MessageEvent<WorkerMessage>): void => {
  if ('start' in data) void start(data.start.withWasm);
  else if ('forget' in data) pieces.delete(data.forget);
  else postMessage(run(data));
};
