// Float32 sums of δδᵀ would lose a flat component's thinnest direction, so it is summed as z = Vδ,
// which has a variance near 1 in every direction. A workgroup takes one such component. It lists the
// rows that have a share of it, which are often few, and whitens and sums those in batches.

import type { ShaderSource } from '../../../core/kernel.js';
import {
  blocksIn,
  type ParameterShape,
  parameterLayout,
  recordSize,
  vectorsIn,
} from '../layout.js';
import { each, main } from '../text.js';
import { ADD_TO, rowReader, whiteningReader } from './access.js';
import { shareOf } from './shares.js';
import type { WhitenedTiles } from './tiles.js';

export interface WhitenedPlan extends ParameterShape {
  readonly tiles: WhitenedTiles;
}

/** Defines `listRows`, which puts the rows with a share above 0 in `listed`, in order, and counts them. */
function listing(threads: number): string {
  const words = threads / 8;
  return `
    var<workgroup> found: array<atomic<u32>, ${words}>;
    var<workgroup> listed: array<u32, ${4 * threads}>;
    var<workgroup> listLength: u32;
    fn listRows(thread: u32, four: u32, shares: vec4f) -> u32 {
      let bits = dot(select(vec4u(), vec4u(1, 2, 4, 8), shares > vec4f()), vec4u(1));
      let shift = 4 * (thread % 8);
      if (bits > 0) { atomicOr(&found[thread / 8], bits << shift); }
      workgroupBarrier();
      if (bits > 0 || thread == ${threads - 1}) {
        var place = countOneBits(atomicLoad(&found[thread / 8]) & ((1u << shift) - 1));
        for (var word = 0u; word < thread / 8; word++) { place += countOneBits(atomicLoad(&found[word])); }
        ${each(4, (i) => `if (shares[${i}] > 0) { listed[place] = 4 * four + ${i}; place++; }`)}
        if (thread == ${threads - 1}) { listLength = place; }
      }
      let length = workgroupUniformLoad(&listLength);
      if (thread < ${words}) { atomicStore(&found[thread], 0); }
      workgroupBarrier();
      return length;
    }`;
}

/** Workgroup (x, k, z) adds some blocks of Σpzzᵀ, and the plain Σp and Σpδ, to `partials[z]`. */
export const whitenedSums = (plan: WhitenedPlan): ShaderSource => {
  const { columns, width } = plan;
  const { threads, across, rows } = plan.tiles;
  const vectors = vectorsIn(columns);
  const lanes = Math.floor(threads / across);
  // A row's share follows its vectors.
  const line = vectors + 1;
  const reader = rowReader(columns);
  const share = shareOf('responsibility', width);
  const eachOfBatch = (body: string): string => `
    for (var item = thread; item < ${rows * vectors}; item += ${threads}) {
      let r = item % ${rows};
      let vector = item / ${rows};
      if (r < batch) { ${body} }
    }`;
  const write = (sum: string, place: string, isOwn: string): string => `
    workgroupBarrier();
    gaps[thread] = ${sum};
    workgroupBarrier();
    if (lane == 0 && cell < ${blocksIn(vectors)} && ${isOwn}) {
      var whole = vec4f();
      for (var other = 0u; other < ${lanes}; other++) { whole += gaps[other * ${across} + thread]; }
      addTo((group.z * u32(settings.count) + k) * ${recordSize(columns, 'dense')} + ${place}, whole);
    }`;
  const code = `
    var<workgroup> gaps: array<vec4f, ${Math.max(rows * line, threads)}>;
    var<workgroup> whitened: array<vec4f, ${rows * line}>;
    ${reader.code}
    ${share.code}
    ${whiteningReader(plan)}
    ${ADD_TO}
    ${listing(threads)}
    ${main(threads)} {
      let k = group.y;
      if (!isWhitened(k)) { return; }
      let lane = thread / ${across};
      let cell = group.x * ${across} + thread % ${across};
      // The block's vectors of columns, with b ≤ a.
      let a = min(u32(sqrt(2 * f32(cell) + 1) - 0.5), ${vectors - 1});
      let b = min(cell - a * (a + 1) / 2, a);
      var weight = 0.0;
      var sum = vec4f();
      ${each(4, (i) => `var product${i} = vec4f();`)}
      let fours = u32(settings.fours);
      for (var top = group.z * ${threads}; top < fours; top += u32(settings.splits) * ${threads}) {
        let four = min(top + thread, fours - 1);
        let shares = sharesOf(scoreAt(four, k), factsAt(four), k) * f32(top + thread < fours);
        let length = listRows(thread, four, shares);
        for (var done = 0u; done < length; done += ${rows}) {
          let batch = min(length - done, ${rows});
          ${eachOfBatch(`
            let row = listed[done + r];
            gaps[r * ${line} + vector] = vectorAt(row, vector) - parameters[${parameterLayout(plan).anchors} + k * ${vectors} + vector];
            if (vector == 0) { gaps[r * ${line} + ${vectors}] = vec4f(sharesOf(scoreAt(row / 4, k), factsAt(row / 4), k)[row % 4]); }`)}
          workgroupBarrier();
          ${eachOfBatch(`
            var z = vec4f();
            for (var other = 0u; other <= vector; other++) {
              let at = whiteningOf(k) + 1 + 4 * (vector * (vector + 1) / 2 + other);
              z += gaps[r * ${line} + other] * mat4x4f(parameters[at], parameters[at + 1], parameters[at + 2], parameters[at + 3]);
            }
            whitened[r * ${line} + vector] = z;`)}
          workgroupBarrier();
          for (var r = lane; r < batch && lane < ${lanes}; r += ${lanes}) {
            let p = gaps[r * ${line} + ${vectors}].x;
            let left = p * whitened[r * ${line} + a];
            weight += p;
            sum += p * gaps[r * ${line} + a];
            ${each(4, (i) => `product${i} = fma(vec4f(left[${i}]), whitened[r * ${line} + b], product${i});`)}
          }
          workgroupBarrier();
        }
      }
      ${write('vec4f(weight, 0, 0, 0)', '0', 'cell == 0')}
      ${write('sum', '1 + a', 'b == 0')}
      ${each(4, (i) => write(`product${i}`, `${1 + vectors + i} + 4 * cell`, 'true'))}
    }`;
  return {
    reads: { data: reader.type, parameters: 'vec4f', ...share.reads },
    writes: { partials: 'vec4f' },
    settings: ['count', 'fours', 'splits', 'isFirst'],
    code,
  };
};
