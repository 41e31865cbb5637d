import type { ShaderSource } from '../../../core/kernel.js';
import { recordSize, type SecondMoments, vectorsIn } from '../layout.js';
import { main, workgroupSum } from '../text.js';
import { places } from './places.js';
import { GAP_TERMS, type GapPlan } from './plan.js';

// These write each cluster's record in the table's own columns. The rows of `terms` add up to the
// table's own terms: one for each cluster's corrections, and last those of the pass.

/** `body` corrects the `sum` and any `square` of a column with gaps, and adds to the terms' `own`. */
function narrowing(plan: GapPlan, second: SecondMoments, body: string, last = ''): ShaderSource {
  const { count, columns, wideColumns, threads } = plan;
  const hasSquares = second === 'diagonal';
  return {
    reads: { parameters: 'f32', gaps: 'vec2f', levels: 'f32', wideTotals: 'f32' },
    writes: { totals: 'f32', terms: 'vec4f' },
    code: `
      ${places(plan)}
      ${workgroupSum(threads)}
      ${main(threads)} {
        let k = group.x;
        let record = 4 + k * ${4 * recordSize(columns, second)};
        let wideRecord = 4 + k * ${4 * recordSize(wideColumns, second)};
        let weight = wideTotals[wideRecord];
        var own = vec4f();
        for (var d = thread; d < ${columns}; d += ${threads}) {
          var sum = wideTotals[wideRecord + 4 + d];
          ${hasSquares ? `var square = wideTotals[wideRecord + ${4 + 4 * vectorsIn(wideColumns)} + d];` : ''}
          if (markOf(d) > 0) {
            let missed = wideTotals[wideRecord + 4 + markOf(d)] / MARK;
            let gap = toFill(k, d);
            // Each fill moves to the cluster's own point.
            sum -= missed * gap;
            ${body}
          }
          totals[record + 4 + d] = sum;
          ${hasSquares ? `totals[record + ${4 + 4 * vectorsIn(columns)} + d] = square;` : ''}
        }
        var whole = workgroupSum(thread, own);
        if (thread == 0) {
          ${last}
          totals[record] = weight;
          terms[k] = whole;
          if (k == 0) { terms[${count}] = vec4f(wideTotals[0], wideTotals[1], wideTotals[2], 0); }
        }
      }`,
  };
}

/** `withoutFills`, `scaledUp` and `extraOf`. A share up to `leastShare` is only rounding. */
export const narrowSums = (plan: GapPlan & { readonly leastShare: number }): ShaderSource =>
  narrowing(
    plan,
    'none',
    `let share = 1 - missed / weight;
    sum = select(0, sum / share, share > ${plan.leastShare});
    let area = missed * parameters[ownScale(d)] * parameters[ownScale(d)];
    own.x -= area * (gap * gap + MARK * MARK);
    own[${GAP_TERMS.extra}] += area * MARK * MARK;`,
    `whole[${GAP_TERMS.extra}] += weight * levels[0];`,
  );

/** `filledMoments`. A fill more than `mostCancelled` from a component is a doubt. */
export const narrowMoments = (plan: GapPlan & { readonly mostCancelled: number }): ShaderSource =>
  narrowing(
    plan,
    'diagonal',
    `let factor = parameters[ownFactor(k, d)];
    let shift = ${plan.anchored ? '0.0' : 'parameters[ownPoint(k, d)]'};
    square += missed * (1 / (factor * factor) - gap * (gap + 2 * shift));
    own.x += missed * levels[d];
    let away = gap * factor;
    own[${GAP_TERMS.doubts}] += f32(!(away * away / 2 <= ${plan.mostCancelled}));`,
  );
