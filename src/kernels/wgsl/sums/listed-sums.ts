// A workgroup takes one component at a time, lists the rows that have a share of it, and sums only those. That
// serves every component of a tile whose marks are few, and the whitened components of any tile.

import { range } from '../../../core/arrays.js';
import type { ShaderSource } from '../../../core/kernel.js';
import {
  blocksIn,
  type ParameterShape,
  parameterLayout,
  recordSize,
  vectorsIn,
} from '../layout.js';
import { each, main } from '../text.js';
import { ADD_TO, blockOfCell, rowReader, TRIANGLE, whiteningReader } from './access.js';
import { FEW_MARKS } from './marks.js';
import { shareOf } from './shares.js';
import type { ListTiles, SumPlan } from './tiles.js';

export interface ListPlan extends ParameterShape, Pick<SumPlan, 'anchored' | 'yields' | 'whitens'> {
  readonly tiles: ListTiles;
}

/** Defines `listRows`, which puts the rows whose `bits` are set in `listed`, in order, and counts them. */
function listing(threads: number): string {
  const words = threads / 8;
  return `
    var<workgroup> found: array<atomic<u32>, ${words}>;
    var<workgroup> listed: array<u32, ${4 * threads}>;
    var<workgroup> listLength: u32;
    fn listRows(thread: u32, four: u32, bits: u32) -> u32 {
      let shift = 4 * (thread % 8);
      if (bits > 0) { atomicOr(&found[thread / 8], bits << shift); }
      workgroupBarrier();
      if (bits > 0 || thread == ${threads - 1}) {
        var place = countOneBits(atomicLoad(&found[thread / 8]) & ((1u << shift) - 1));
        for (var word = 0u; word < thread / 8; word++) { place += countOneBits(atomicLoad(&found[word])); }
        ${each(4, (i) => `if ((bits & ${2 ** i}) > 0) { listed[place] = 4 * four + ${i}; place++; }`)}
        if (thread == ${threads - 1}) { listLength = place; }
      }
      let length = workgroupUniformLoad(&listLength);
      if (thread < ${words}) { atomicStore(&found[thread], 0); }
      workgroupBarrier();
      return length;
    }`;
}

/** A thread's sums, each with its place in the record and whether it is wanted, and how it adds to them. */
interface ListSums {
  readonly sums: readonly (readonly [name: string, place: string, isOwn: string])[];
  readonly declare?: string;
  readonly prepare?: string;
  /** Adds the `length` rows that are listed. */
  readonly add: string;
}

/** A thread takes one vector of Σpδ and Σpδ². */
function diagonalSums({ columns }: ListPlan): ListSums {
  const vectors = vectorsIn(columns);
  const isOwn = `cell < ${vectors}`;
  return {
    sums: [
      ['weight', '0', 'cell == 0'],
      ['sum', '1 + cell', isOwn],
      ['square', `${1 + vectors} + cell`, isOwn],
    ],
    add: `
      for (var r = lane; r < length && lane < LANES; r += LANES) {
        let p = shareAt(listed[r], k);
        let gap = gapAt(listed[r], k, min(cell, ${vectors - 1}));
        weight.x += p;
        sum += p * gap;
        square += p * gap * gap;
      }`,
  };
}

/** A thread takes one 4×4 block of Σpzzᵀ, and the plain Σpδ of its rows. */
function denseSums({ columns, tiles: { threads, rows } }: ListPlan): ListSums {
  const vectors = vectorsIn(columns);
  const isOwn = `cell < ${blocksIn(vectors)}`;
  // In `stage`, a row's share follows its vectors.
  const line = vectors + 1;
  const eachOfBatch = (body: string): string => `
    for (var item = thread; item < ${rows * vectors}; item += ${threads}) {
      let r = item % ${rows};
      let vector = item / ${rows};
      if (r < batch) { ${body} }
    }
    workgroupBarrier();`;
  const load = `
    stage[r * ${line} + vector] = gapAt(listed[done + r], k, vector);
    if (vector == 0) { stage[r * ${line} + ${vectors}] = vec4f(shareAt(listed[done + r], k)); }`;
  const whiten = `
    var z = select(stage[r * ${line} + vector], vec4f(), isWhitened(k));
    for (var other = 0u; other <= vector && isWhitened(k); other++) {
      let at = whiteningOf(k) + 1 + 4 * (vector * (vector + 1) / 2 + other);
      z += stage[r * ${line} + other] * mat4x4f(parameters[at], parameters[at + 1], parameters[at + 2], parameters[at + 3]);
    }
    whitened[r * ${line} + vector] = z;`;
  return {
    sums: [
      ['weight', '0', 'cell == 0'],
      ['sum', '1 + a', `${isOwn} && b == 0`],
      ...range(4).map((i) => [`product${i}`, `${1 + vectors + i} + 4 * cell`, isOwn] as const),
    ],
    declare: `var<workgroup> whitened: array<vec4f, ${rows * line}>;`,
    prepare: blockOfCell(vectors),
    add: `
      for (var done = 0u; done < length; done += ${rows}) {
        let batch = min(length - done, ${rows});
        ${eachOfBatch(load)}
        ${eachOfBatch(whiten)}
        for (var r = lane; r < batch && lane < LANES; r += LANES) {
          let p = stage[r * ${line} + ${vectors}].x;
          let left = p * whitened[r * ${line} + a];
          weight.x += p;
          sum += p * stage[r * ${line} + a];
          ${each(4, (i) => `product${i} = fma(vec4f(left[${i}]), whitened[r * ${line} + b], product${i});`)}
        }
        workgroupBarrier();
      }`,
  };
}

/** Workgroup (x, y, z) adds a part of some components' records, from some of the rows, to `partials[z]`. */
export const listedSums = (plan: ListPlan): ShaderSource => {
  const { columns, width } = plan;
  const { threads, across, rows } = plan.tiles;
  const vectors = vectorsIn(columns);
  const isDense = plan.factors === 'triangular';
  const { sums, declare = '', prepare = '', add } = isDense ? denseSums(plan) : diagonalSums(plan);
  const reader = rowReader(columns);
  const share = shareOf('responsibility', width);
  const bits = plan.yields
    ? '(mask[(k * fours + four) / 8] >> (4 * (four % 8))) & 15'
    : 'dot(select(vec4u(), vec4u(1, 2, 4, 8), sharesOf(scoreAt(four, k), factsAt(four), k) > vec4f()), vec4u(1))';
  const write = ([name, place, isOwn]: ListSums['sums'][number]): string => `
    workgroupBarrier();
    stage[thread] = ${name};
    workgroupBarrier();
    if (lane == 0 && ${isOwn}) {
      var whole = vec4f();
      for (var other = 0u; other < LANES; other++) { whole += stage[other * ${across} + thread]; }
      addTo((group.z * u32(settings.count) + k) * ${recordSize(columns, isDense ? 'dense' : 'diagonal')} + ${place}, whole);
    }`;
  const code = `
    const LANES = ${Math.floor(threads / across)}u;
    var<workgroup> stage: array<vec4f, ${Math.max(isDense ? rows * (vectors + 1) : 0, threads)}>;
    ${declare}
    ${reader.code}
    ${share.code}
    ${whiteningReader(plan)}
    ${ADD_TO}
    ${TRIANGLE}
    ${listing(threads)}
    fn shareAt(row: u32, k: u32) -> f32 { return sharesOf(scoreAt(row / 4, k), factsAt(row / 4), k)[row % 4]; }
    fn gapAt(row: u32, k: u32, vector: u32) -> vec4f {
      let anchor = parameters[${parameterLayout(plan).anchors} + k * ${vectors} + vector];
      return vectorAt(row, vector) - select(vec4f(), anchor, ${plan.anchored} || isWhitened(k));
    }
    fn sumComponent(thread: u32, group: vec3u, k: u32) {
      let lane = thread / ${across};
      let cell = group.x * ${across} + thread % ${across};
      ${prepare}
      ${sums.map(([name]) => `var ${name} = vec4f();`).join('\n')}
      let fours = u32(settings.fours);
      for (var top = group.z * ${threads}; top < fours; top += u32(settings.splits) * ${threads}) {
        let four = min(top + thread, fours - 1);
        let length = listRows(thread, four, select(0, ${bits}, top + thread < fours));
        ${add}
      }
      ${sums.map(write).join('\n')}
    }
    ${main(threads)} {
      for (var k = group.y; k < u32(settings.count); k += u32(settings.lists)) {
        if (isWhitened(k) || ${plan.yields && FEW_MARKS}) { sumComponent(thread, group, k); }
      }
    }`;
  return {
    reads: {
      data: reader.type,
      parameters: 'vec4f',
      ...share.reads,
      ...(plan.yields && { mask: 'u32', marks: 'u32' }),
    },
    writes: { partials: 'vec4f' },
    settings: ['count', 'fours', 'splits', 'lists', 'isFirst', 'gatherCost'],
    code,
  };
};
