import type { ShaderSource } from '../../../core/kernel.js';
import { NEVER } from '../layout.js';
import { main, workgroupSum } from '../text.js';
import { places } from './places.js';
import type { GapPlan } from './plan.js';

// These write the wide parameters, and in `levels` what the marks add to the scores of all clusters alike.

function widening(plan: GapPlan, join: string, body: string): ShaderSource {
  return {
    reads: { parameters: 'f32', gaps: 'vec2f' },
    writes: { wide: 'f32', levels: 'f32' },
    code: `
      ${places(plan)}
      ${workgroupSum(plan.threads, join)}
      fn copyPoint(k: u32, d: u32) {
        wide[widePoint(k, d)] = parameters[ownPoint(k, d)];
        wide[wideAnchor(k, d)] = parameters[ownAnchor(k, d)];
      }
      ${main(plan.threads)} { ${body} }`,
  };
}

const eachCluster = ({ count, threads }: GapPlan, body: string): string =>
  `for (var k = thread; k < ${count}; k += ${threads}) { ${body} }`;

/** `filledCenters`, with a workgroup for each centre. It leaves the centre's Σν² as its bias. */
export const widenCenters = (plan: GapPlan): ShaderSource =>
  widening(
    plan,
    'a + b',
    `let k = group.x;
    var square = 0.0;
    for (var d = thread; d < ${plan.columns}; d += ${plan.threads}) {
      copyPoint(k, d);
      if (markOf(d) == 0) { continue; }
      let nu = toFill(k, d) * toFill(k, d) / (2 * MARK);
      wide[widePoint(k, markOf(d))] = nu;
      let scaled = nu * parameters[ownScale(d)];
      square += scaled * scaled;
    }
    let whole = workgroupSum(thread, vec4f(square)).x;
    if (thread == 0) { wide[wideBias(k)] = whole; }`,
  );

/** One workgroup then brings each of those up to the largest, which is the one level. */
export const levelCenters = (plan: GapPlan): ShaderSource =>
  widening(
    plan,
    'max(a, b)',
    `var most = 0.0;
    ${eachCluster(plan, 'most = max(most, wide[wideBias(k)]);')}
    let excess = workgroupSum(thread, vec4f(most)).x;
    ${eachCluster(
      plan,
      `wide[wideBias(k)] = excess - wide[wideBias(k)];
      wide[wideNorm(k)] = parameters[ownNorm(k)] + excess;`,
    )}
    if (thread == 0) { levels[0] = excess; }`,
  );

/** `filledGaussians`, with a workgroup and a level for each column. */
export const widenGaussians = (plan: GapPlan): ShaderSource => {
  const cost = `
    let factor = parameters[ownFactor(k, d)];
    let away = toFill(k, d) * factor;
    let cost = away * away / 2 - log(factor);`;
  return widening(
    plan,
    'max(a, b)',
    `let d = group.x;
    var most = -${NEVER}f;
    ${eachCluster(plan, `${cost} most = max(most, cost);`)}
    let level = workgroupSum(thread, vec4f(most)).x;
    ${eachCluster(
      plan,
      `${cost}
      copyPoint(k, d);
      wide[wideFactor(k, d)] = factor;
      if (markOf(d) > 0) { wide[wideFactor(k, markOf(d))] = sqrt(2 * max(level - cost, 0)) / MARK; }
      if (d == 0) { wide[wideBias(k)] = parameters[ownBias(k)]; }`,
    )}
    if (thread == 0) { levels[d] = level; }`,
  );
};
