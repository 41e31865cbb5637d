// An update that whitens only proposes the next parameters: the anchors, and a factor U that
// corrects V. Another shader adopts them, unless some component's sums were too rough to trust. The
// scores then stay as they were, and the next pass sums the same shares in the better coordinates.

import type { ShaderSource } from '../../../core/kernel.js';
import {
  blocksIn,
  factorRows,
  NOTES,
  type ParameterShape,
  parameterLayout,
  vectorsIn,
  whiteningLayout,
  whiteningSize,
} from '../layout.js';
import { TRIANGLE } from '../sums/access.js';
import { main, workgroupSum } from '../text.js';

/** `productIndex(a, b)`, as WGSL. */
export const PRODUCT_INDEX = '16 * (a / 4 * (a / 4 + 1) / 2 + b / 4) + 4 * (a % 4) + b % 4';

/** Defines where a component's notes, and entry (a, b) of its V and its U, lie among single floats. */
export function whiteningEntries(shape: ParameterShape): string {
  const { whitening, corrections } = whiteningLayout(shape);
  return `
    fn notesOf(k: u32) -> u32 { return ${4 * whitening} + k * ${4 * whiteningSize(shape)}; }
    fn isWhitened(k: u32) -> bool { return parameters[notesOf(k) + ${NOTES.isWhitened}] > 0; }
    fn placeOfV(k: u32, a: u32, b: u32) -> u32 { return notesOf(k) + 4 + ${shape.factors === 'triangular' ? PRODUCT_INDEX : 'a'}; }
    fn placeOfU(k: u32, a: u32, b: u32) -> u32 { return placeOfV(k, a, b) + ${4 * (corrections - whitening)}; }`;
}

/** `triangularIndex(shape, k, a, b)` from the first of all parameters, as WGSL. */
export function placeOfFactor(shape: ParameterShape): string {
  const { columns, width } = shape;
  const rows = factorRows(columns);
  return `${4 * parameterLayout(shape).factors} + ((a / ${rows} * ${columns} + b) * ${width} + k) * ${rows} + a % ${rows}`;
}

export interface AdoptionPlan extends ParameterShape {
  readonly count: number;
  readonly threads: number;
}

/** Makes V the product UV, from its last entries to its first, so that each comes from unchanged ones. */
function correctFactor(plan: AdoptionPlan): string {
  const cells = blocksIn(plan.columns);
  return `
    for (var done = 0u; done < ${cells}; done += ${plan.threads}) {
      let cell = triangleCell(${cells - 1} - min(done + thread, ${cells - 1}));
      let a = cell.x;
      let b = cell.y;
      var entry = select(parameters[placeOfU(k, a, b)], 0, wasWhitened);
      for (var j = b; j <= a && wasWhitened; j++) { entry += parameters[placeOfU(k, a, j)] * parameters[placeOfV(k, j, b)]; }
      storageBarrier();
      if (done + thread < ${cells}) {
        parameters[placeOfV(k, a, b)] = entry;
        if (adopts) { parameters[${placeOfFactor(plan)}] = entry; }
      }
    }`;
}

/** A workgroup takes a component. */
export const adoptUpdate = (plan: AdoptionPlan): ShaderSource => {
  const { count, columns, width, threads } = plan;
  const { factors, anchors, biases } = parameterLayout(plan);
  const isDense = plan.factors === 'triangular';
  const adoptDiagonal = `if (adopts) { parameters[${4 * factors} + b * ${width} + k] = parameters[placeOfU(k, b, b)]; }`;
  const code = `
    ${whiteningEntries(plan)}
    ${TRIANGLE}
    ${workgroupSum(threads)}
    ${main(threads)} {
      let k = group.x;
      let wasWhitened = isWhitened(k);
      var rough = 0.0;
      for (var m = thread; m < ${count}; m += ${threads}) { rough += parameters[notesOf(m) + ${NOTES.isRough}]; }
      let adopts = workgroupSum(thread, vec4f(rough)).x == 0;
      storageBarrier();
      ${isDense ? correctFactor(plan) : ''}
      for (var b = thread; b < ${columns}; b += ${threads}) {
        ${isDense ? '' : adoptDiagonal}
        if (adopts) { parameters[b * ${width} + k] = parameters[${4 * anchors} + k * ${4 * vectorsIn(columns)} + b]; }
      }
      if (thread > 0) { return; }
      if (adopts) { parameters[${4 * biases} + k] = parameters[notesOf(k) + ${NOTES.bias}]; }
      if (parameters[notesOf(k) + ${NOTES.isRough}] + parameters[notesOf(k) + ${NOTES.isNearlyRough}] > 0) { parameters[notesOf(k) + ${NOTES.isWhitened}] = 1; }
    }`;
  return { reads: {}, writes: { parameters: 'f32' }, code };
};
