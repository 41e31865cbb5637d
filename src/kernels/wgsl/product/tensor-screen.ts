import { range } from '../../../core/arrays.js';
import type { ShaderSource } from '../../../core/kernel.js';
import { NEVER, type ParameterShape, parameterLayout } from '../layout.js';
import { rowReader } from '../sums/access.js';
import { each, main } from '../text.js';
import { AREA, blocksAlong, SIDE, SUBGROUPS, TENSOR_TILE } from './tensor-tiles.js';

// A screen on tensor cores. Rows and centres are rounded to half floats, and what the rounding took
// away is measured. That bounds each product's error, so the labels that pass are the exact ones.

export const TENSOR_DIRECTIVES = `
  enable f16;
  enable subgroups;
  enable chromium_experimental_subgroup_matrix;
  diagnostic(off, chromium.subgroup_matrix_uniformity);
  diagnostic(off, subgroup_uniformity);`;

const loadRows = (block: string): string =>
  `subgroupMatrixLoad<subgroup_matrix_left<f16, 16, 16>, row_major>(&halfRows, (${block}) * ${AREA}, ${SIDE})`;
const loadCenters = (block: string): string =>
  `subgroupMatrixLoad<subgroup_matrix_right<f16, 16, 16>, col_major>(&halfCenters, (${block}) * ${AREA}, ${SIDE})`;
const ZERO = 'subgroup_matrix_result<f32, 16, 16>()';

/**
 * Rounds 16 scaled rows, or centres, for each workgroup. `lengths` gets each one's length, and the
 * length of what was lost.
 */
export const toHalves = (
  plan: ParameterShape & { readonly of: 'rows' | 'centers' },
): ShaderSource => {
  const { columns, width } = plan;
  const { columnFacts } = parameterLayout(plan);
  const reader = rowReader(columns);
  const entries = (entry: (d: string) => string): string =>
    `vec4f(${range(4)
      .map(
        (i) =>
          `select(0, ${entry(`min(4 * vector + ${i}, ${columns - 1})`)}, 4 * vector + ${i} < ${columns})`,
      )
      .join(', ')})`;
  const center = entries((d) => `parameters[${d} * ${width} + min(row, ${width - 1})]`);
  return {
    directives: 'enable f16;',
    reads: { data: reader.type, parameters: 'f32' },
    writes: { halves: 'vec4h', lengths: 'vec2f' },
    code: `
      ${reader.code}
      var<workgroup> squares: array<vec2f, ${AREA}>;
      ${main(AREA)} {
        let band = group.y * ${TENSOR_TILE / SIDE} + group.x;
        let row = band * ${SIDE} + thread / ${SIDE};
        var square = vec2f();
        for (var vector = thread % ${SIDE}; vector < ${4 * blocksAlong(columns)}; vector += ${SIDE}) {
          let scales = ${entries((d) => `parameters[${4 * columnFacts} + ${d}]`)};
          let value = scales * ${plan.of === 'rows' ? 'vectorAt(row, vector)' : center};
          // Rounding by the bits leaves a compiler nothing to cancel.
          let bits = bitcast<vec4u>(clamp(value, vec4f(-6e4), vec4f(6e4)));
          let rounded = bitcast<vec4f>((bits + 0x1000) & vec4u(0xffffe000));
          let kept = select(vec4f(), rounded, abs(rounded) >= vec4f(${2 ** -14}));
          let block = band * ${blocksAlong(columns)} + vector / 4;
          halves[block * ${AREA / 4} + thread / ${SIDE} * 4 + vector % 4] = vec4h(kept);
          square += vec2f(dot(value, value), dot(value - kept, value - kept));
        }
        squares[thread] = square;
        workgroupBarrier();
        if (thread % ${SIDE} == 0) {
          for (var i = 1u; i < ${SIDE}; i++) { square += squares[thread + i]; }
          lengths[row] = 1.001 * sqrt(square);
        }
      }`,
  };
};

/** Writes each row's label to `first`, and lists the rows whose runner-up might win. */
export const tensorScreen = (plan: ParameterShape): ShaderSource => {
  const { columns, width } = plan;
  const depth = blocksAlong(columns);
  const wide = Math.min(blocksAlong(width), 4);
  const blocks = (line: (i: number, j: number) => string): string =>
    each(4, (i) => each(wide, (j) => line(i, j)));
  // Tensor cores may cut their sums off rather than round them.
  const rounding = (columns + 4) * 2 ** -23;
  const take = (j: number): string => `
    workgroupBarrier();
    ${each(4, (i) => `subgroupMatrixStore<col_major>(&products, own + ${i * SIDE}, sum${i}_${j}, ${TENSOR_TILE});`)}
    workgroupBarrier();
    for (var n = 0u; n < ${SIDE}; n++) {
      let k = tile * ${TENSOR_TILE} + ${j * SIDE} + n;
      let at = own + n * ${TENSOR_TILE} + lane;
      let facts = centerFacts[${j * SIDE} + n];
      let lowest = facts.x - 2 * vec2f(products[at], products[at + 32]) - errorOf(facts, length, lost);
      runnerUp = min(runnerUp, max(least, lowest));
      label = select(label, vec2u(k), lowest < least);
      least = min(least, lowest);
    }`;
  return {
    directives: TENSOR_DIRECTIVES,
    reads: {
      halfRows: 'f16',
      halfCenters: 'f16',
      rowLengths: 'vec2f',
      centerLengths: 'vec2f',
      parameters: 'f32',
    },
    writes: { first: 'f32', doubtful: 'atomic<u32>' },
    code: `
      var<workgroup> products: array<f32, ${SUBGROUPS * TENSOR_TILE * SIDE}>;
      var<workgroup> centerFacts: array<vec4f, ${TENSOR_TILE}>;
      // A centre's squared length, and what an error owes to it alone, to a row's length, and to a row's loss.
      fn factsOf(k: u32) -> vec4f {
        let norm = select(${NEVER}, parameters[${4 * parameterLayout(plan).norms} + k], k < ${width});
        let center = centerLengths[k];
        let own = ${rounding} * center.x * center.x + 1e-30;
        return vec4f(norm, own, 2 * center.y + ${2 * rounding} * (center.x + center.y), 2 * (center.x + center.y));
      }
      fn errorOf(facts: vec4f, length: vec2f, lost: vec2f) -> vec2f { return facts.y + facts.z * length + facts.w * lost; }
      ${main(32 * SUBGROUPS)} {
        let lane = thread % 32;
        let own = thread / 32 * ${TENSOR_TILE * SIDE};
        let top = (group.x * ${SUBGROUPS} + thread / 32) * ${TENSOR_TILE};
        let length = vec2f(rowLengths[top + lane].x, rowLengths[top + lane + 32].x);
        let lost = vec2f(rowLengths[top + lane].y, rowLengths[top + lane + 32].y);
        var least = vec2f(${NEVER});
        var runnerUp = least;
        var label = vec2u();
        for (var tile = 0u; tile < ${Math.ceil(width / TENSOR_TILE)}; tile++) {
          workgroupBarrier();
          if (thread < ${TENSOR_TILE}) { centerFacts[thread] = factsOf(tile * ${TENSOR_TILE} + thread); }
          ${blocks((i, j) => `var sum${i}_${j} = ${ZERO};`)}
          for (var d = 0u; d < ${depth}; d++) {
            ${each(4, (i) => `let rows${i} = ${loadRows(`(top / ${SIDE} + ${i}) * ${depth} + d`)};`)}
            ${each(wide, (j) => `let centers${j} = ${loadCenters(`(4 * tile + ${j}) * ${depth} + d`)};`)}
            ${blocks((i, j) => `sum${i}_${j} = subgroupMatrixMultiplyAccumulate(rows${i}, centers${j}, sum${i}_${j});`)}
          }
          ${each(wide, take)}
        }
        for (var i = 0u; i < 2; i++) {
          let row = top + lane + 32 * i;
          first[row] = f32(label[i]);
          if (runnerUp[i] <= least[i] + 2 * errorOf(factsOf(label[i]), length, lost)[i]) {
            atomicStore(&doubtful[1 + atomicAdd(&doubtful[0], 1)], row);
          }
        }
      }`,
  };
};

/** One block of `halfRows` times one of `halfCenters`, loaded and stored as the screen does it. */
export const tensorKnownAnswer = (): ShaderSource => ({
  directives: TENSOR_DIRECTIVES,
  reads: { halfRows: 'f16', halfCenters: 'f16' },
  writes: { products: 'f32' },
  code: `${main(32)} {
    let sum = subgroupMatrixMultiplyAccumulate(${loadRows('0')}, ${loadCenters('0')}, ${ZERO});
    subgroupMatrixStore<col_major>(&products, 0, sum, ${SIDE});
  }`,
});
