// With P = WᵀW, a score ‖W(x − μ)‖² is xᵀPx − 2(Pμ)·x + μᵀPμ. The first two terms are a product of the
// row's statistics and the cluster's coefficients, which are a Gaussian's natural parameters.

import type { ShaderSource } from '../../../core/kernel.js';
import { NEVER, type ParameterShape, parameterLayout, SECOND_OF } from '../layout.js';
import { main, workgroupSum } from '../text.js';
import { placeOfFactor } from '../updates/whitening.js';
import { SPLIT } from './product.js';
import { PRODUCT_SCALE, slotReader } from './statistics.js';
import { slotsOf } from './tiles.js';

export interface CoefficientPlan extends ParameterShape {
  /** The scores take this many chunks of this many statistics. */
  readonly chunks: number;
  readonly depth: number;
  readonly threads: number;
}

/** A cluster's largest coefficient is scaled to at most this, near the top of a half float's range. */
const LARGEST = 2 ** 15;

/** Defines `precisionAt(k, a, b)` for b ≤ a, `whitenedAt(k, a)` of Wμ, and `pullAt(k, a)` of Pμ. */
function precisionReader(plan: CoefficientPlan): string {
  const { columns, width, factors } = plan;
  const layout = parameterLayout(plan);
  if (factors !== 'triangular') {
    const place =
      factors === 'none'
        ? `${4 * layout.columnFacts} + a`
        : `${4 * layout.factors} + a * ${width} + k`;
    return `
      fn factorAt(k: u32, a: u32) -> f32 { return parameters[${place}]; }
      fn precisionAt(k: u32, a: u32, b: u32) -> f32 { return factorAt(k, a) * factorAt(k, a); }
      fn whitenedAt(k: u32, a: u32) -> f32 { return factorAt(k, a) * pointAt(k, a); }
      fn pullAt(k: u32, a: u32) -> f32 { return factorAt(k, a) * whitenedAt(k, a); }`;
  }
  const sumOf = (from: string, end: string, term: string): string =>
    `var sum = 0.0; for (var j = ${from}; j < ${end}; j++) { sum += ${term}; } return sum;`;
  return `
    var<workgroup> whitened: array<f32, ${columns}>;
    fn factorAt(k: u32, a: u32, b: u32) -> f32 { return parameters[${placeOfFactor(plan)}]; }
    fn precisionAt(k: u32, a: u32, b: u32) -> f32 { ${sumOf('a', `${columns}`, 'factorAt(k, j, a) * factorAt(k, j, b)')} }
    fn whiten(k: u32, a: u32) -> f32 { ${sumOf('0u', 'a + 1', 'factorAt(k, a, j) * pointAt(k, j)')} }
    fn whitenedAt(k: u32, a: u32) -> f32 { return whitened[a]; }
    fn pullAt(k: u32, a: u32) -> f32 { ${sumOf('a', `${columns}`, 'factorAt(k, j, a) * whitened[j]')} }`;
}

/**
 * The products' sizes add up to at most ‖x‖² times P's largest entry plus the norm of those off its diagonal.
 * The values' are at most 2‖Pμ‖‖x‖, and 2‖x‖ ≤ ‖x‖²/√D + √D. The constant term is rounded only as a float32 is.
 */
function mixtureReach(columns: number): string {
  return `
    let stiffness = whole.z + norms.x;
    let reach = vec2f(stiffness, stiffness * whole.y / 8) + norms.y / 2 * vec2f(${columns ** -0.5}, ${columns ** 0.5});`;
}

/**
 * A workgroup takes a cluster. `coefficients` begins with a vector of facts for each: what undoes its
 * scale, its scores' constant term, and g and h, such that the sizes of a score's terms add up to at most
 * g‖x‖² + h. After those comes a line of an operand for each chunk and cluster.
 */
export const splitCoefficients = (plan: CoefficientPlan): ShaderSource => {
  const { columns, width, factors, chunks, depth, threads } = plan;
  const shape = { columns, second: SECOND_OF[factors] };
  const { biases, norms } = parameterLayout(plan);
  const isDistance = factors === 'none';
  const eachColumn = (body: string): string =>
    `for (var a = thread; a < ${columns}; a += ${threads}) { ${body} }`;
  const code = `
    ${SPLIT}
    ${slotReader(shape)}
    ${workgroupSum(threads, 'vec4f(a.xy + b.xy, max(a.zw, b.zw))')}
    fn pointAt(k: u32, a: u32) -> f32 { return parameters[a * ${width} + k]; }
    ${precisionReader(plan)}
    // A statistic's coefficient, and the part of that which comes from off P's diagonal.
    fn coefficientOf(k: u32, statistic: u32) -> vec2f {
      if (slotOf(statistic) >= ${slotsOf(shape)}) { return vec2f(); }
      let pair = pairOf(slotOf(statistic));
      if (!isProduct(statistic)) { return vec2f(-2 * pullAt(k, pair.x), 0); }
      let entry = precisionAt(k, pair.x, pair.y);
      let mirrored = select(entry, 0, pair.x == pair.y);
      return vec2f((entry + mirrored) / ${PRODUCT_SCALE}, mirrored);
    }
    ${main(threads)} {
      let k = min(group.x, u32(settings.count) - 1);
      ${factors === 'triangular' ? `${eachColumn('whitened[a] = whiten(k, a);')} workgroupBarrier();` : ''}
      var own = vec4f();
      ${eachColumn(`
        let means = vec2f(whitenedAt(k, a), pointAt(k, a));
        own = vec4f(own.xy + means * means, max(own.zw, vec2f(precisionAt(k, a, a), abs(pullAt(k, a)))));`)}
      let whole = workgroupSum(thread, own);
      workgroupBarrier();
      let largest = max(${isDistance ? 0 : 2 / PRODUCT_SCALE} * whole.z, 2 * whole.w);
      let exponent = frexp(max(largest, 1e-30) / ${LARGEST}).exp;
      var squares = vec4f();
      for (var two = thread; two < ${(chunks * depth) / 2}; two += ${threads}) {
        let entries = vec4f(coefficientOf(k, 2 * two), coefficientOf(k, 2 * two + 1)) * ldexp(1.0, -exponent);
        let at = 4 * u32(settings.lines) + (two / ${depth / 2} * u32(settings.lines) + group.x) * ${depth} + two % ${depth / 2};
        coefficients[at] = split(entries.xz).x;
        coefficients[at + ${depth / 2}] = split(entries.xz).y;
        let values = select(entries.xz, vec2f(), vec2(isProduct(2 * two), isProduct(2 * two + 1)));
        squares += vec4f(2 * dot(entries.yw, entries.yw), dot(values, values), 0, 0);
      }
      // The norms of P off its diagonal, and of 2Pμ.
      let norms = sqrt(workgroupSum(thread, squares).xy) * ldexp(1.0, exponent);
      ${isDistance ? 'let reach = vec2f(1, whole.x);' : mixtureReach(columns)}
      let start = ${isDistance ? `parameters[${4 * norms} + k]` : `parameters[${4 * biases} + k] + whole.x`};
      let facts = select(vec4f(0, ${NEVER}, 0, 0), vec4f(ldexp(1.0, exponent), start, reach), group.x == k);
      if (thread < 4) { coefficients[4 * group.x + thread] = bitcast<u32>(facts[thread]); }
    }`;
  return {
    reads: { parameters: 'f32' },
    writes: { coefficients: 'u32' },
    settings: ['count', 'lines'],
    code,
  };
};
