import type { ShaderSource } from '../../../core/kernel.js';
import { parameterLayout } from '../layout.js';
import { workgroupSum } from '../text.js';
import { type UpdatePlan, update } from './journal.js';

/** Moves each centre to the weighted mean of its rows. */
export const moveCenters = (plan: UpdatePlan): ShaderSource =>
  update(
    plan,
    workgroupSum(plan.threads, 'vec4f(a.xy + b.xy, max(a.zw, b.zw))'),
    [],
    `var own = vec4f();
    for (var d = thread; d < ${plan.columns}; d += ${plan.threads}) {
      let before = pointAt(k, d);
      let center = select(before, anchorAt(k, d) + moveOf(k, d), weightOf(k) > 0);
      setPoint(k, d, center);
      let scaled = vec2f(center - before, center) * scaleOf(d);
      let moves = abs(vec2f(scaled.x, (center - before) * perDeviationOf(d)));
      own = vec4f(own.xy + scaled * scaled, max(own.zw, moves));
    }
    let whole = workgroupSum(thread, own);
    if (thread == 0) { parameters[${4 * parameterLayout(plan).norms} + k] = whole.y; }
    let report = vec4f(whole.x, weightOf(k), whole.zw);`,
  );
