import type { Lanes, Thread } from '../../../core/kernel.js';

/** `distanceMatrix` and `bestColumn` in one, storing no distances. Only for squared ones. */
export function nearestCenter(
  this: Thread<'columns' | 'count' | 'width'>,
  data: number[],
  centers: number[],
  scales: number[],
  weights: number[],
): Lanes {
  const { columns, count, width } = this.constants;
  const row = this.thread.y;
  let least = 3e38;
  let label = 0;
  for (let k = 0; k < count; k++) {
    let distance = 0;
    for (let d = 0; d < columns; d++) {
      const gap = (data[row * columns + d] - centers[d * width + k]) * scales[d];
      distance += gap * gap;
    }
    if (distance < least) {
      least = distance;
      label = k;
    }
  }
  const weight = weights[row];
  return [label, least, weight, weight * least];
}
