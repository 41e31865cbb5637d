import type { Gaussians } from '../../core/jobs.js';
import { fromText } from './byte-text.js';
import { binary, type Kernels } from './one-row/compiled.js';

/** The module's memory never shrinks, so it takes no more factors than these 8 MiB. */
const MOST_ENTRIES = 2 ** 20;
const PAGE_ENTRIES = 8192;

/** Null where WebAssembly is missing or forbidden. */
let kernels: Kernels | null | undefined;

/** The mixture that is in the module's memory, and what measures a row against it. */
let held: { gaussians: Gaussians; measure: (row: number[]) => Float64Array } | undefined;

function compile(): Kernels | null {
  try {
    const module = new WebAssembly.Module(fromText(binary));
    return new WebAssembly.Instance(module).exports as unknown as Kernels;
  } catch {
    return null;
  }
}

function measurer(
  { memory, whitenedDistances }: Kernels,
  { count, columns, means, factors }: Gaussians,
): (row: number[]) => Float64Array {
  // The row comes first. Loops read a little past the factors, so the finite gaps follow those.
  const meansAt = columns;
  const factorsAt = meansAt + means.length;
  const gapsAt = factorsAt + factors.length;
  const distancesAt = gapsAt + columns + 1;
  const missing = distancesAt + count - memory.buffer.byteLength / 8;
  if (missing > 0) memory.grow(Math.ceil(missing / PAGE_ENTRIES));
  const heap = new Float64Array(memory.buffer);
  heap.set(means, meansAt);
  heap.set(factors, factorsAt);
  const distances = heap.subarray(distancesAt, distancesAt + count);
  return (row) => {
    for (let d = 0; d < columns; d++) heap[d] = row[d];
    whitenedDistances(0, columns, 8 * meansAt, 8 * factorsAt, count, 8 * gapsAt, 8 * distancesAt);
    return distances;
  };
}

/** ‖W(x − μ)‖² for each dense component, good until the next call, if the module can find that. */
export function denseDistances(row: number[], gaussians: Gaussians): Float64Array | undefined {
  if (kernels === undefined) kernels = compile();
  if (!kernels || gaussians.factors.length > MOST_ENTRIES) return undefined;
  if (held?.gaussians !== gaussians) held = { gaussians, measure: measurer(kernels, gaussians) };
  return held.measure(row);
}
