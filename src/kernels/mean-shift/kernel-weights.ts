import type { Thread } from '../../core/kernel.js';

/** N×P: each row's weight for each point. `scale` turns distances into squared bandwidths. */
export function kernelWeights(
  this: Thread,
  distances: number[][],
  weights: number[],
  scale: number,
  reach: number,
): number {
  const distance = distances[this.thread.y][this.thread.x] * scale;
  const inside = distance <= reach ? 1 : 0;
  return weights[this.thread.y] * (reach > 0 ? inside : Math.exp(-0.5 * distance));
}
