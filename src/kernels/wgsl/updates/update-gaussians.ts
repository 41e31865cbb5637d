import type { ShaderSource } from '../../../core/kernel.js';
import { NOTES, parameterLayout, vectorsIn } from '../layout.js';
import { workgroupSum } from '../text.js';
import { update } from './journal.js';
import { type DensePlan, triangularFactors, whitenedFactors } from './triangular-factors.js';
import { PRODUCT_INDEX } from './whitening.js';

// The M-step in float32. A component's report counts the reasons to doubt it, and the host then does
// that iteration again in float64. It also says whether the device is doing it again by itself.
// Everything is in the frame's coordinates.

export interface GaussianUpdatePlan extends DensePlan {
  readonly round: boolean;
}

function functionsOf(plan: GaussianUpdatePlan): string {
  const dense = plan.second === 'dense';
  return `
    ${workgroupSum(plan.threads)}
    fn momentOf(k: u32, a: u32, b: u32) -> f32 {
      return totalAt(k, ${4 + 4 * vectorsIn(plan.columns)} + ${dense ? PRODUCT_INDEX : 'a'}) / weightOf(k);
    }
    fn spreadOf(k: u32, a: u32, b: u32) -> f32 { return momentOf(k, a, b) - moveOf(k, a) * moveOf(k, b); }
    fn isOutOfRange(variance: f32) -> bool { return !(variance > 1e-20 && variance < 1e20); }
    // Among many components, some mean would else pass the limit in each iteration, and have it repeated.
    fn isNearlyFar(deviations: f32) -> bool { return ${!plan.anchored} && 2 * deviations * deviations > ${plan.mostSquaredMove}; }
    // Moves the mean in one column, and tells whether it went too far for its spread to be trusted.
    fn moveMean(k: u32, d: u32) -> bool {
      let anchor = anchorAt(k, d);
      let shift = moveOf(k, d);
      setPoint(k, d, anchor + shift);
      let floor = ${plan.whitens ? 'select(settings.floor, 0, isWhitened(k))' : 'settings.floor'};
      let isNear = shift * shift + floor <= ${plan.mostSquaredMove} * (spreadOf(k, d, d) + regCovarOf(d));
      return !isNear && (floor > 0 || abs(shift) > 6e-8 * abs(anchor));
    }`;
}

/** Leaves Σ log W_dd in `own.x`, and the doubts in `own.y`. */
function diagonalFactors(plan: GaussianUpdatePlan): string {
  const { columns, width, threads } = plan;
  const eachColumn = (body: string): string =>
    `for (var d = thread; d < ${columns}; d += ${threads}) { ${body} }`;
  // One variance serves all columns only in the data's units.
  const averaged = `
    var part = 0.0;
    ${eachColumn('part += spreadOf(k, d, d) * scaleOf(d) * scaleOf(d);')}
    let average = workgroupSum(thread, vec4f(part)).x / ${columns};
    workgroupBarrier();`;
  const place = plan.whitens
    ? 'placeOfU(k, d, d)'
    : `${4 * parameterLayout(plan).factors} + d * ${width} + k`;
  const spread = plan.round ? 'average / (scaleOf(d) * scaleOf(d))' : 'spreadOf(k, d, d)';
  return `
    ${plan.round ? averaged : ''}
    ${eachColumn(`
      let variance = max(${spread}, 0) + regCovarOf(d);
      parameters[${place}] = inverseSqrt(variance);
      let isFar = abs(pointAt(k, d)) * inverseSqrt(variance) > settings.farthest;
      own += vec4f(-0.5 * log(variance), f32(isFar || isOutOfRange(variance)), 0, 0);
      own.w += f32(isNearlyFar(moveOf(k, d) * inverseSqrt(variance)));`)}`;
}

export const updateGaussians = (plan: GaussianUpdatePlan): ShaderSource => {
  const { columns, threads, whitens } = plan;
  const denseFactors = whitens ? whitenedFactors : triangularFactors;
  const { declarations, body } =
    plan.second === 'dense'
      ? denseFactors(plan)
      : { declarations: '', body: diagonalFactors(plan) };
  const bias = whitens ? `notesOf(k) + ${NOTES.bias}` : `${4 * parameterLayout(plan).biases} + k`;
  return update(
    plan,
    functionsOf(plan) + declarations,
    ['totalWeight', 'leastWeight', 'level', 'farthest', 'floor'],
    `var own = vec4f(0, f32(!(weightOf(k) > settings.leastWeight)), 0, 0);
    for (var d = thread; d < ${columns}; d += ${threads}) { own.${whitens ? 'z' : 'y'} += f32(moveMean(k, d)); }
    ${body}
    let whole = workgroupSum(thread, own);
    let offset = log(weightOf(k) / settings.totalWeight) + whole.x;
    if (thread == 0) { parameters[${bias}] = 2 * (settings.level - offset); }
    ${whitens ? `if (thread == 0) { parameters[notesOf(k) + ${NOTES.isRough}] = whole.z; parameters[notesOf(k) + ${NOTES.isNearlyRough}] = whole.w; }` : ''}
    let report = vec4f(whole.yz, 0, 0);`,
  );
};
