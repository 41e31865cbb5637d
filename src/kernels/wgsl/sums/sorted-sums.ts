import type { ShaderSource } from '../../../core/kernel.js';
import { type ParameterShape, parameterLayout, vectorsIn } from '../layout.js';
import { each, main, workgroupSum } from '../text.js';
import { ADD_TO, rowReader } from './access.js';
import { PLACES } from './tiles.js';

// The second half of a hard pass. Each block of rows is sorted by label, and a thread then sums the
// rows of one cluster. That costs N·D, and adds in the same order every time.

export interface SortedPlan extends ParameterShape {
  /** The rows that are sorted together: a power of two. */
  readonly block: number;
  readonly threads: number;
}

/** Writes each block's sorted `keys`, and where each cluster `starts` among them. Batcher's bitonic sort. */
export const sortLabels = ({
  block,
  threads,
}: Pick<SortedPlan, 'block' | 'threads'>): ShaderSource => ({
  reads: { first: 'f32' },
  writes: { keys: 'u32', starts: 'u32' },
  settings: ['count', 'rows'],
  code: `
    var<workgroup> sorted: array<u32, ${block}>;
    ${main(threads)} {
      let top = group.x * ${block};
      let count = u32(settings.count);
      for (var i = thread; i < ${block}; i += ${threads}) {
        var label = count;
        if (top + i < u32(settings.rows)) { label = u32(first[top + i]); }
        sorted[i] = label * ${PLACES} + i;
      }
      for (var size = 2u; size <= ${block}; size *= 2) {
        for (var gap = size / 2; gap > 0; gap /= 2) {
          workgroupBarrier();
          for (var turn = 0u; turn < ${block / 2 / threads}; turn++) {
            let pair = turn * ${threads} + thread;
            let low = 2 * pair - (pair & (gap - 1));
            let a = sorted[low];
            let b = sorted[low + gap];
            if ((a > b) == ((low & size) == 0)) { sorted[low] = b; sorted[low + gap] = a; }
          }
        }
      }
      workgroupBarrier();
      for (var i = thread; i < ${block}; i += ${threads}) { keys[top + i] = sorted[i]; }
      for (var k = thread; k <= count; k += ${threads}) {
        var start = 0u;
        for (var step = ${block}u; step > 0; step /= 2) {
          if (start + step <= ${block} && sorted[start + step - 1] < k * ${PLACES}) { start += step; }
        }
        starts[group.x * (count + 1) + k] = start;
      }
    }`,
});

/**
 * A thread adds one vector of a cluster's rows, from some blocks, to `partials`, and their squares if a
 * record has room for them. The term is the inertia.
 */
export const sumSorted = (plan: SortedPlan): ShaderSource => {
  const { columns, block, threads } = plan;
  const vectors = vectorsIn(columns);
  const { anchors, columnFacts } = parameterLayout(plan);
  const reader = rowReader(columns);
  return {
    reads: { data: reader.type, weights: 'f32', parameters: 'vec4f', keys: 'u32', starts: 'u32' },
    writes: { partials: 'vec4f', terms: 'vec4f' },
    settings: ['count', 'blocks', 'splits', 'isFirst', 'firstTerm', 'recordSize'],
    code: `
      ${reader.code}
      ${workgroupSum(threads)}
      ${ADD_TO}
      ${main(threads)} {
        let count = u32(settings.count);
        let splits = u32(settings.splits);
        let cell = group.x * ${threads} + thread;
        let vector = cell % ${vectors};
        let k = cell / ${vectors} % count;
        let split = cell / ${vectors} / count;
        var inertia = 0.0;
        if (split < splits) {
          let anchor = parameters[${anchors} + k * ${vectors} + vector];
          var weight = 0.0;
          var sum = vec4f();
          var square = vec4f();
          for (var block = split; block < u32(settings.blocks); block += splits) {
            let end = starts[block * (count + 1) + k + 1];
            for (var at = starts[block * (count + 1) + k]; at < end; at += 4) {
              // Four rows wait for memory together. Those past the end get no weight.
              ${each(
                4,
                (i) => `
                let row${i} = block * ${block} + keys[block * ${block} + min(at + ${i}, end - 1)] % ${PLACES};
                let p${i} = select(0, weights[row${i}], at + ${i} < end);
                let gap${i} = vectorAt(row${i}, vector) - anchor;`,
              )}
              ${each(4, (i) => `weight += p${i}; sum += p${i} * gap${i}; square += p${i} * gap${i} * gap${i};`)}
            }
          }
          let scales = parameters[${columnFacts} + vector];
          inertia = dot(square * scales, scales);
          let size = u32(settings.recordSize);
          let at = (split * count + k) * size;
          addTo(at + 1 + vector, sum);
          if (size > ${1 + vectors}) { addTo(at + ${1 + vectors} + vector, square); }
          if (vector == 0) { addTo(at, vec4f(weight, 0, 0, 0)); }
        }
        let whole = workgroupSum(thread, vec4f(inertia, 0, 0, 0));
        if (thread == 0) { terms[u32(settings.firstTerm) + group.x] = whole; }
      }`,
  };
};
