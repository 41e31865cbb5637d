import type { Thread } from '../../../core/kernel.js';

/** N×P: each row's weight for each point. `scale` turns distances into squared bandwidths. */
export function kernelWeights(
  this: Thread,
  distances: number[][][],
  weights: number[],
  scale: number,
  reach: number,
): number {
  const { x: point, y: row } = this.thread;
  const four = Math.floor(0.25 * row);
  const distance = distances[four][point][row - 4 * four] * scale;
  const inside = distance <= reach ? 1 : 0;
  return weights[row] * (reach > 0 ? inside : Math.exp(-0.5 * distance));
}
