import type { ShaderSource } from '../../../core/kernel.js';
import { each, main } from '../text.js';

/** Adds up `parts` rows of `width` vectors, `across` of them in a workgroup, and writes the sums from `totals[place]` on. */
export const addPartials = (threads: number): ShaderSource => ({
  reads: { partials: 'vec4f' },
  writes: { totals: 'vec4f' },
  settings: ['parts', 'width', 'place', 'across'],
  code: `
    var<workgroup> sums: array<vec4f, ${threads}>;
    ${main(threads)} {
      let width = u32(settings.width);
      let parts = u32(settings.parts);
      let across = u32(settings.across);
      let lanes = ${threads} / across;
      let column = min(group.x * across + thread % across, width - 1);
      var sum = vec4f();
      for (var part = thread / across; part < parts; part += 4 * lanes) {
        ${each(4, (i) => `let term${i} = select(vec4f(), partials[min(part + ${i} * lanes, parts - 1) * width + column], part + ${i} * lanes < parts);`)}
        sum += (term0 + term1) + (term2 + term3);
      }
      sums[thread] = sum;
      for (var half = ${threads / 2}u; half >= across; half /= 2) {
        workgroupBarrier();
        if (thread < half) { sums[thread] += sums[thread + half]; }
      }
      if (thread < across && group.x * across + thread < width) {
        totals[u32(settings.place) + column] = sums[thread];
      }
    }`,
});

/** Sets a counter, such as the length of a list, to 0. */
export const clearCounter = (): ShaderSource => ({
  reads: {},
  writes: { counter: 'u32' },
  code: `${main(1)} { counter[0] = 0; }`,
});
