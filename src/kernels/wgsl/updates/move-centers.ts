import type { ShaderSource } from '../../../core/kernel.js';
import { parameterLayout } from '../layout.js';
import { workgroupSum } from '../text.js';
import { type UpdatePlan, update } from './journal.js';

export interface MovePlan extends UpdatePlan {
  /** Whether centres are unit vectors. The setting `longest` is then the length of a scaled 1. */
  readonly normalizes?: boolean;
}

/** Moves each centre to the weighted mean of its rows. One whose rows cancel out reports no weight. */
export function moveCenters(plan: MovePlan): ShaderSource {
  const eachColumn = (body: string): string =>
    `for (var d = thread; d < ${plan.columns}; d += ${plan.threads}) { ${body} }`;
  const mean = 'anchorAt(k, d) + moveOf(k, d)';
  const measure = `
    var square = 0.0;
    ${eachColumn(`let entry = (originOf(d) + ${mean}) * scaleOf(d) * settings.longest; square += entry * entry;`)}
    let length = sqrt(workgroupSum(thread, vec4f(square)).x);
    workgroupBarrier();
    let weight = select(0, weightOf(k), length > 1e-3);`;
  const moved = plan.normalizes ? `(originOf(d) + ${mean}) / length - originOf(d)` : mean;
  return update(
    plan,
    workgroupSum(plan.threads, 'vec4f(a.xy + b.xy, max(a.zw, b.zw))'),
    plan.normalizes ? ['longest'] : [],
    `${plan.normalizes ? measure : 'let weight = weightOf(k);'}
    var own = vec4f();
    ${eachColumn(`
      let before = pointAt(k, d);
      let center = select(before, ${moved}, weight > 0);
      setPoint(k, d, center);
      let scaled = vec2f(center - before, center) * scaleOf(d);
      let moves = abs(vec2f(scaled.x, (center - before) * perDeviationOf(d)));
      own = vec4f(own.xy + scaled * scaled, max(own.zw, moves));`)}
    let whole = workgroupSum(thread, own);
    if (thread == 0) { parameters[${4 * parameterLayout(plan).norms} + k] = whole.y; }
    let report = vec4f(whole.x, weight, whole.zw);`,
  );
}
