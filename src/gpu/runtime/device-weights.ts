import { roundUp } from '../../core/arrays.js';
import type { Tensor } from './driver.js';
import { RUN } from './extents.js';
import type { Store } from './store.js';

/** A column for each tile of rows, in multiples of `unit`. */
export interface DeviceWeights {
  readonly tiles: readonly Tensor[];
  readonly unit: number;
}

/** A power of two keeps whole weights, and so counts of rows, exact. */
function unitOf(weights: Float64Array): number {
  // `largest` serves every kind of array, and takes two to three times as long over a million rows.
  let heaviest = 0;
  for (let i = 0; i < weights.length; i++) if (weights[i] > heaviest) heaviest = weights[i];
  return 2 ** Math.ceil(Math.log2(heaviest || 1));
}

function fillInUnits(target: Float32Array, weights: Float64Array, unit: number): void {
  if (unit === 1) target.set(weights);
  else for (let i = 0; i < weights.length; i++) target[i] = weights[i] / unit;
  target.fill(0, weights.length);
}

export async function uploadWeights(
  store: Store,
  weights: Float64Array,
  tileRows: number,
): Promise<DeviceWeights> {
  const unit = unitOf(weights);
  const tiles: Tensor[] = [];
  for (let first = 0; first < weights.length; first += tileRows) {
    const own = weights.subarray(first, first + tileRows);
    const fill = (piece: Float32Array, at: number): void =>
      fillInUnits(piece, own.subarray(at, at + piece.length), unit);
    tiles.push(await store.upload([roundUp(own.length, RUN), 1], fill));
  }
  return { tiles, unit };
}
