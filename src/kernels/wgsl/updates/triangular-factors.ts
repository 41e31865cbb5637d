// W = L⁻¹ for a dense covariance. Gaussian elimination turns the covariance, in place, into the inverse
// of its unit triangular factor. Each thread keeps its entries, and only the pivot's row and column are
// shared. Both forms leave Σ log W_dd in `own.x`, and the doubts in `own.y`.

import { blocksIn } from '../layout.js';
import { each } from '../text.js';
import type { UpdatePlan } from './journal.js';
import { placeOfFactor } from './whitening.js';

export interface DensePlan extends UpdatePlan {
  readonly shared: boolean;
  /** Subtracting a move of the mean costs too many digits past this many variances. */
  readonly mostSquaredMove: number;
  /** A direction with less than this share of its column's variance needs more than float32. */
  readonly collinear: number;
}

type Factoring = Readonly<Record<'declarations' | 'body', string>>;

const MOST_WRITTEN_OUT = 8;

/** Runs `body` for each of a thread's entries (a, b), which it keeps in `entries[at]`. */
function eachEntry({ columns, threads }: DensePlan, body: string): string {
  const side = Math.sqrt(threads);
  const turns = Math.ceil(columns / side);
  const entry = `
    let a = y * ${side} + thread / ${side};
    let b = x * ${side} + thread % ${side};
    let at = y * (y + 1) / 2 + x;
    if (b <= a && a < ${columns}) { ${body} }`;
  // Written out, the entries stay in registers.
  if (turns > MOST_WRITTEN_OUT || side <= 4)
    return `for (var y = 0u; y < ${turns}; y++) { for (var x = 0u; x <= y; x++) { ${entry} } }`;
  return each(turns, (y) => each(y + 1, (x) => `{ const y = ${y}u; const x = ${x}u; ${entry} }`));
}

function declarationsOf({ columns, threads }: DensePlan): string {
  return `
    var<private> entries: array<f32, ${blocksIn(Math.ceil(columns / Math.sqrt(threads)))}>;
    var<workgroup> variances: array<f32, ${columns}>;
    var<workgroup> pivots: array<f32, ${columns}>;
    var<workgroup> crosses: array<f32, ${2 * columns}>;`;
}

function elimination(plan: DensePlan): string {
  const share = `
    if (a == j && b == j) { pivots[j] = entries[at]; entries[at] = 1; }
    if (a == j) { crosses[line + b] = entries[at]; }
    else if (b == j) { crosses[line + a] = entries[at]; entries[at] = 0; }`;
  return `
    for (var j = 0u; j < ${plan.columns}; j++) {
      // Two lines take turns, so that one barrier suffices.
      let line = j % 2 * ${plan.columns};
      ${eachEntry(plan, share)}
      workgroupBarrier();
      let perPivot = 1 / pivots[j];
      ${eachEntry(plan, 'if (a > j) { entries[at] -= crosses[line + a] * perPivot * crosses[line + b]; }')}
    }`;
}

const FACTOR = 'entries[at] * inverseSqrt(pivots[a])';

/** Whether entry (a, b) shows the component to be flat, or, if it was summed about the origin, far from that. */
function isUntrusted({ anchored, collinear, mostSquaredMove }: DensePlan, move: string): string {
  const isFlat = `(a == b && !(pivots[a] > ${collinear} * variances[a]))`;
  return anchored
    ? isFlat
    : `${isFlat} || abs(${FACTOR} * ${move}) > ${Math.sqrt(mostSquaredMove)}`;
}

const ADD_PIVOT =
  'if (a == b) { own += vec4f(-0.5 * log(pivots[a]), f32(isOutOfRange(pivots[a])), 0, 0); }';

/** It leaves a flat component to the host. */
export function triangularFactors(plan: DensePlan): Factoring {
  const pooled = `
    var spread = 0.0;
    for (var m = 0u; m < ${plan.count}; m++) { spread += weightOf(m) / settings.totalWeight * spreadOf(m, a, b); }`;
  const begin = `
    ${plan.shared ? pooled : 'let spread = spreadOf(k, a, b);'}
    entries[at] = select(spread, max(spread, 0) + regCovarOf(a), a == b);
    if (a == b) { variances[a] = entries[at]; }`;
  const end = `
    parameters[${placeOfFactor(plan)}] = ${FACTOR};
    own.y += f32(${isUntrusted(plan, 'moveOf(k, b)')});
    ${ADD_PIVOT}`;
  const body = eachEntry(plan, begin) + elimination(plan) + eachEntry(plan, end);
  return { declarations: declarationsOf(plan), body };
}

/** Rough moments with this share added to their diagonal are positive definite, whatever the rounding. */
const INFLATION = 1e-4;

/**
 * It works in the coordinates in which the component was summed, and writes the factor there as U. If
 * the sums were too rough, it says so in `own.z`, and U is only good enough for summing them again.
 */
export function whitenedFactors(plan: DensePlan): Factoring {
  const { columns, threads, mostSquaredMove } = plan;
  const declarations = `
    ${declarationsOf(plan)}
    var<workgroup> moves: array<f32, ${columns}>;
    fn whitenedMove(k: u32, a: u32) -> f32 {
      if (!isWhitened(k)) { return moveOf(k, a); }
      var sum = 0.0;
      for (var d = 0u; d <= a; d++) { sum += parameters[placeOfV(k, a, d)] * moveOf(k, d); }
      return sum;
    }
    fn whitenedCovariance(k: u32, a: u32, b: u32, inflation: f32) -> f32 {
      var added = select(0, regCovarOf(a), a == b && !isWhitened(k));
      for (var d = 0u; d < select(0, b + 1, isWhitened(k)); d++) {
        added += parameters[placeOfV(k, a, d)] * regCovarOf(d) * parameters[placeOfV(k, b, d)];
      }
      let spread = momentOf(k, a, b) - moves[a] * moves[b];
      return added + select(spread, max(spread, 0) + inflation * (momentOf(k, a, a) + added), a == b);
    }`;
  const begin = `
    entries[at] = whitenedCovariance(k, a, b, f32(isRough) * ${INFLATION});
    if (a == b) { variances[a] = entries[at]; }`;
  const check = `
    faults += f32(${isUntrusted(plan, 'moves[b]')});
    faults += f32(a == b && moves[a] * moves[a] > ${mostSquaredMove} * variances[a]);`;
  const end = `
    parameters[placeOfU(k, a, b)] = ${FACTOR};
    own.w += f32(isNearlyFar(${FACTOR} * moves[b]));
    if (a == b && isWhitened(k)) { own.x += log(parameters[placeOfV(k, a, a)]); }
    ${ADD_PIVOT}`;
  const body = `
    for (var a = thread; a < ${columns}; a += ${threads}) { moves[a] = whitenedMove(k, a); }
    workgroupBarrier();
    var isRough = false;
    loop {
      ${eachEntry(plan, begin)}
      ${elimination(plan)}
      if (isRough) { break; }
      var faults = 0.0;
      ${eachEntry(plan, check)}
      _ = workgroupSum(thread, vec4f(faults));
      isRough = workgroupUniformLoad(&summands[0]).x > 0;
      if (!isRough) { break; }
    }
    ${eachEntry(plan, end)}
    own.z = f32(isRough);`;
  return { declarations, body };
}
