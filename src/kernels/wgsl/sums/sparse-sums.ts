import { type ParameterShape, parameterLayout, recordSize, vectorsIn } from '../layout.js';
import { main, shaderOf } from '../text.js';
import { ADD_TO, rowReader, whiteningReader } from './access.js';

// In many columns, most of a row's responsibilities are 0. A mask marks the others. If they are few,
// a thread gathers one cluster's marked rows, and the product over all rows and clusters is left out.

/** Gathering a row takes about as long as multiplying this many. */
const GATHER_COST = 8;

/** Whether a tile's marks are few, as WGSL. Both kinds of sums ask, so that exactly one of them runs. */
export const FEW_MARKS = `marks[0] * ${GATHER_COST} < 4 * u32(settings.fours) * u32(settings.count)`;

/** The rows of one vector of the mask. */
export const MASK_ROWS = 128;

export const MARKING_THREADS = 64;

/**
 * Writes a bit for each row and cluster, and counts them. A responsibility p is left out where
 * p·(1 + the score) is below e^`cutoff`, so that neither its weight nor its squares matter.
 */
export const markShares = shaderOf('mark', ({ width }: Pick<ParameterShape, 'width'>) => ({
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
}));

export interface SparsePlan extends ParameterShape {
  readonly anchored: boolean;
  readonly whitens: boolean;
  readonly threads: number;
}

/** A thread adds one vector of a cluster's diagonal moments, from some of the rows, to `partials[y]`. */
export const sparseSums = shaderOf('sparse sums', (plan: SparsePlan) => {
  const { columns, width, threads } = plan;
  const vectors = vectorsIn(columns);
  const reader = rowReader(columns);
  return {
    reads: {
      data: reader.type,
      parameters: 'vec4f',
      scores: 'f32',
      first: 'f32',
      second: 'f32',
      mask: 'vec4u',
      marks: 'u32',
    },
    writes: { partials: 'vec4f' },
    settings: ['count', 'fours', 'splits', 'isFirst'],
    code: `
      ${reader.code}
      ${ADD_TO}
      ${whiteningReader(plan)}
      ${main(threads)} {
        let count = u32(settings.count);
        let cell = group.x * ${threads} + thread;
        let vector = cell % ${vectors};
        let k = cell / ${vectors};
        if (k >= count || !(${FEW_MARKS})${plan.whitens ? ' || isWhitened(k)' : ''}) { return; }
        let anchor = ${plan.anchored ? `parameters[${parameterLayout(plan).anchors} + cell]` : 'vec4f()'};
        let parts = u32(settings.fours) / ${MASK_ROWS / 4};
        var weight = 0.0;
        var sum = vec4f();
        var square = vec4f();
        for (var part = group.y; part < parts; part += u32(settings.splits)) {
          let words = mask[k * parts + part];
          if (all(words == vec4u())) { continue; }
          for (var i = 0u; i < 4; i++) {
            for (var bits = words[i]; bits != 0; bits &= bits - 1) {
              let row = part * ${MASK_ROWS} + 32 * i + firstTrailingBit(bits);
              let p = second[row] * exp(0.5 * (first[row] - scores[(row / 4 * ${width} + k) * 4 + row % 4]));
              let gap = vectorAt(row, vector) - anchor;
              weight += p;
              sum += p * gap;
              square += p * gap * gap;
            }
          }
        }
        let at = (group.y * count + k) * ${recordSize(columns, 'diagonal')};
        if (vector == 0) { addTo(at, vec4f(weight, 0, 0, 0)); }
        addTo(at + 1 + vector, sum);
        addTo(at + ${1 + vectors} + vector, square);
      }`,
  };
});
