import { rowOf } from '../../../core/arrays.js';
import { congruence, invertLower } from '../../../core/triangular.js';
import type { Frame } from '../../../data/frame.js';
import { NOTES, productIndex, whiteningSize } from '../../../kernels/wgsl/layout.js';

/** Takes the marked components' sums from whitened coordinates, times `unit`, back to the data's own. */
export function unwhiten(scatter: Float64Array, whitening: Float32Array, { unit }: Frame): void {
  const columns = unit.length;
  const area = columns * columns;
  for (let k = 0; k < scatter.length / area; k++) {
    const notes = 4 * k * whiteningSize({ columns, factors: 'triangular' });
    if (whitening[notes + NOTES.isWhitened] === 0) continue;
    const factor = new Float64Array(area);
    for (let a = 0; a < columns; a++) {
      for (let b = 0; b <= a; b++) {
        factor[a * columns + b] = (whitening[notes + 4 + productIndex(a, b)] * unit[a]) / unit[b];
      }
    }
    const own = rowOf(scatter, k, area);
    own.set(congruence(invertLower(factor, columns), own, columns));
  }
}
