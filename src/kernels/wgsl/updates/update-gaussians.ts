import type { AdapterTraits } from '../../../core/kernel.js';
import { blocksIn, factorRows, parameterLayout, vectorsIn } from '../layout.js';
import { each, shaderOf, workgroupSum } from '../text.js';
import { type UpdatePlan, update } from './journal.js';

// The M-step in float32. A component's report counts the reasons to doubt it, and the host then does
// that iteration again in float64. Everything is in the frame's coordinates.

export interface GaussianUpdatePlan extends UpdatePlan {
  readonly shared: boolean;
  readonly round: boolean;
  /** Subtracting a move of the mean costs too many digits past this many variances. */
  readonly mostSquaredMove: number;
  /** A direction with less than this share of its column's variance needs more than float32. */
  readonly collinear: number;
}

/** The side of the square of threads that holds a dense covariance. */
export function sideFor(columns: number, { hardware }: AdapterTraits): number {
  return hardware && columns > 8 ? 16 : 4;
}

const MOST_WRITTEN_OUT = 8;

function functionsOf(plan: GaussianUpdatePlan): string {
  const dense = plan.second === 'dense';
  const block = '16 * (a / 4 * (a / 4 + 1) / 2 + b / 4) + 4 * (a % 4) + b % 4';
  return `
    ${workgroupSum(plan.threads)}
    fn spreadOf(k: u32, a: u32, b: u32) -> f32 {
      let moment = totalAt(k, ${4 + 4 * vectorsIn(plan.columns)} + ${dense ? block : 'a'});
      return moment / weightOf(k) - moveOf(k, a) * moveOf(k, b);
    }
    fn isOutOfRange(variance: f32) -> bool { return !(variance > 1e-20 && variance < 1e20); }
    // Moves the mean in one column, and tells whether it went too far for its spread to be trusted.
    fn moveMean(k: u32, d: u32) -> bool {
      let anchor = anchorAt(k, d);
      let shift = moveOf(k, d);
      setPoint(k, d, anchor + shift);
      let isNear = shift * shift <= ${plan.mostSquaredMove} * (spreadOf(k, d, d) + regCovarOf(d));
      return !isNear && abs(shift) > 6e-8 * abs(anchor);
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
  const spread = plan.round ? 'average / (scaleOf(d) * scaleOf(d))' : 'spreadOf(k, d, d)';
  return `
    ${plan.round ? averaged : ''}
    ${eachColumn(`
      let variance = max(${spread}, 0) + regCovarOf(d);
      parameters[${4 * parameterLayout(plan).factors} + d * ${width} + k] = inverseSqrt(variance);
      let isFar = abs(pointAt(k, d)) * inverseSqrt(variance) > settings.farthest;
      own += vec4f(-0.5 * log(variance), f32(isFar || isOutOfRange(variance)), 0, 0);`)}`;
}

/**
 * The same for W = L⁻¹. Gaussian elimination turns the covariance, in place, into the inverse of its
 * unit triangular factor. Each thread keeps its entries, and only the pivot's row and column are shared.
 */
function triangularFactors(plan: GaussianUpdatePlan): string {
  const { count, columns, width } = plan;
  const side = Math.sqrt(plan.threads);
  const turns = Math.ceil(columns / side);
  const rows = factorRows(columns);
  const entry = (body: string): string => `
    let a = y * ${side} + thread / ${side};
    let b = x * ${side} + thread % ${side};
    let at = y * (y + 1) / 2 + x;
    if (b <= a && a < ${columns}) { ${body} }`;
  // Written out, the entries stay in registers.
  const eachEntry = (body: string): string =>
    turns <= MOST_WRITTEN_OUT && side > 4
      ? each(turns, (y) =>
          each(y + 1, (x) => `{ const y = ${y}u; const x = ${x}u; ${entry(body)} }`),
        )
      : `for (var y = 0u; y < ${turns}; y++) { for (var x = 0u; x <= y; x++) { ${entry(body)} } }`;
  const pooled = `
    var spread = 0.0;
    for (var m = 0u; m < ${count}; m++) { spread += weightOf(m) / settings.totalWeight * spreadOf(m, a, b); }`;
  const place = `((a / ${rows} * ${columns} + b) * ${width} + k) * ${rows} + a % ${rows}`;
  return `
    var entries: array<f32, ${blocksIn(turns)}>;
    ${eachEntry(`
      ${plan.shared ? pooled : 'let spread = spreadOf(k, a, b);'}
      entries[at] = select(spread, max(spread, 0) + regCovarOf(a), a == b);
      if (a == b) { variances[a] = entries[at]; }`)}
    for (var j = 0u; j < ${columns}; j++) {
      // Two lines take turns, so that one barrier suffices.
      let line = j % 2 * ${columns};
      ${eachEntry(`
        if (a == j && b == j) { pivots[j] = entries[at]; entries[at] = 1; }
        if (a == j) { crosses[line + b] = entries[at]; }
        else if (b == j) { crosses[line + a] = entries[at]; entries[at] = 0; }`)}
      workgroupBarrier();
      let perPivot = 1 / pivots[j];
      ${eachEntry('if (a > j) { entries[at] -= crosses[line + a] * perPivot * crosses[line + b]; }')}
    }
    ${eachEntry(`
      let factor = entries[at] * inverseSqrt(pivots[a]);
      parameters[${4 * parameterLayout(plan).factors} + ${place}] = factor;
      ${plan.anchored ? '' : `own.y += f32(abs(factor * moveOf(k, b)) > ${Math.sqrt(plan.mostSquaredMove)});`}
      if (a == b) {
        let isFlat = pivots[a] < ${plan.collinear} * variances[a];
        own += vec4f(-0.5 * log(pivots[a]), f32(isFlat || isOutOfRange(pivots[a])), 0, 0);
      }`)}`;
}

export const updateGaussians = shaderOf('update gaussians', (plan: GaussianUpdatePlan) => {
  const { columns, threads } = plan;
  const dense = plan.second === 'dense';
  const sharedLines = `
    var<workgroup> variances: array<f32, ${columns}>;
    var<workgroup> pivots: array<f32, ${columns}>;
    var<workgroup> crosses: array<f32, ${2 * columns}>;`;
  return update(
    plan,
    functionsOf(plan) + (dense ? sharedLines : ''),
    ['totalWeight', 'leastWeight', 'level', 'farthest'],
    `var own = vec4f(0, f32(!(weightOf(k) > settings.leastWeight)), 0, 0);
    for (var d = thread; d < ${columns}; d += ${threads}) { own.y += f32(moveMean(k, d)); }
    ${dense ? triangularFactors(plan) : diagonalFactors(plan)}
    let whole = workgroupSum(thread, own);
    let offset = log(weightOf(k) / settings.totalWeight) + whole.x;
    if (thread == 0) { parameters[${4 * parameterLayout(plan).biases} + k] = 2 * (settings.level - offset); }
    let report = vec4f(whole.y, 0, 0, 0);`,
  );
});
