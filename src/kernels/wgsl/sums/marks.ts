import type { ShaderSource } from '../../../core/kernel.js';
import { main } from '../text.js';
import { MARKING_THREADS, MASK_ROWS } from './tiles.js';

// In many columns, most of a row's responsibilities are 0. A mask marks the others. If they are few,
// the listed sums gather each cluster's marked rows, and the product over all of them is left out.

/** Whether a tile's marks are few, as WGSL. Both kinds of sums ask, so that exactly one of them runs. */
export const FEW_MARKS =
  'f32(marks[0]) * settings.gatherCost < 4 * settings.fours * settings.count';

/**
 * Writes a bit for each row and cluster, and counts them. A responsibility p is left out where
 * p·(1 + the score) is below e^`cutoff`, so that neither its weight nor its squares matter.
 */
export const markShares = (width: number): ShaderSource => ({
  reads: { scores: 'vec4f', first: 'vec4f' },
  writes: { mask: 'u32', marks: 'atomic<u32>' },
  settings: ['count', 'fours', 'cutoff'],
  code: `
    var<workgroup> found: atomic<u32>;
    ${main(MARKING_THREADS)} {
      let k = group.y * ${MARKING_THREADS} + thread;
      if (k < u32(settings.count)) {
        var words = vec4u();
        for (var i = 0u; i < ${MASK_ROWS / 4}; i++) {
          let four = group.x * ${MASK_ROWS / 4} + i;
          let score = scores[four * ${width} + k];
          let size = 0.5 * (first[four] - score) + log(1 + abs(score));
          let bits = select(vec4u(), vec4u(1, 2, 4, 8), size > vec4f(settings.cutoff));
          words |= select(vec4u(), vec4u(dot(bits, vec4u(1)) << (4 * (i % 8))), vec4u(0, 1, 2, 3) == vec4u(i / 8));
        }
        for (var i = 0u; i < 4; i++) { mask[(k * u32(settings.fours) / ${MASK_ROWS / 4} + group.x) * 4 + i] = words[i]; }
        atomicAdd(&found, dot(countOneBits(words), vec4u(1)));
      }
      workgroupBarrier();
      if (thread == 0) { atomicAdd(&marks[0], atomicLoad(&found)); }
    }`,
});
