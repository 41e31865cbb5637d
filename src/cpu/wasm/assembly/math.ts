import { set } from './memory';

const STEPS = 256;
const STEP = Math.LN2 / STEPS;

/** 2^(j / STEPS). */
const POWERS = <i32>memory.data(8 * STEPS, 8);
for (let j = 0; j < STEPS; j++) set(POWERS, j, Math.exp(j * STEP));

/** 1.5 · 2^52. Adding it rounds a number, and leaves that whole number in the sum's low bits. */
export const ROUNDER = 6755399441055744.0;

/** Faster than a cast, which checks its range. */
export function toIndex(whole: f64): i32 {
  return <i32>reinterpret<i64>(whole + ROUNDER);
}

// Constants lie in memory, because an engine takes three instructions to build one at each use.
const TO_STEPS = <i32>memory.data<f64>([1 / STEP, ROUNDER]);
/** Of e^(STEP·r) − 1, from r⁴ down to r. */
const EXP_TERMS = <i32>(
  memory.data<f64>([
    (STEP * STEP * STEP * STEP) / 24,
    (STEP * STEP * STEP) / 6,
    (STEP * STEP) / 2,
    STEP,
  ])
);
/** Of 2·atanh(s) / s, from s¹⁴ down to 1, as in fdlibm. */
const LOG_TERMS = <i32>(
  memory.data<f64>([
    0.14798198605116586, 0.15313837699209373, 0.1818357216161805, 0.22222198432149784,
    0.2857142874366239, 0.3999999999940942, 0.6666666666666735, 2,
  ])
);

function constant(table: i32, index: i32): v128 {
  return v128.load64_splat(table + 8 * index);
}

/** One step of Horner's rule. */
function horner(sum: v128, x: v128, table: i32, index: i32): v128 {
  return f64x2.add(f64x2.mul(sum, x), constant(table, index));
}

/** e^x to about 1 + |x| ulps, and 0 unless x is above `lowest`, which is at least −708. */
export function exp(x: v128, lowest: f64): v128 {
  // x = (n + r)·STEP, for a whole number n.
  const steps = f64x2.mul(f64x2.pmax(f64x2.splat(lowest), x), constant(TO_STEPS, 0));
  const rounder = constant(TO_STEPS, 1);
  const bits = f64x2.add(steps, rounder);
  const r = f64x2.sub(steps, f64x2.sub(bits, rounder));
  let series = horner(constant(EXP_TERMS, 0), r, EXP_TERMS, 1);
  series = horner(horner(series, r, EXP_TERMS, 2), r, EXP_TERMS, 3);
  const first = v128.load64_zero(8 * i8x16.extract_lane_u(bits, 0), POWERS);
  const fraction = v128.load64_lane(8 * i8x16.extract_lane_u(bits, 8), first, 1, POWERS);
  const power = i64x2.add(fraction, i64x2.shl(i64x2.shr_u(bits, 8), 52));
  const result = f64x2.add(power, f64x2.mul(power, f64x2.mul(series, r)));
  return v128.and(result, f64x2.gt(x, f64x2.splat(lowest)));
}

const TWO_TO_52 = 4503599627370496.0;

/** ln x to a few ulps, for x above 0 and below 1e290. */
export function log(x: v128): v128 {
  // x = 2^n · m, with m between √½ and √2. Scaling first makes a subnormal number normal.
  const scaled = f64x2.mul(x, f64x2.splat(TWO_TO_52));
  const offset = i64x2.sub(f64x2.splat(1), f64x2.splat(Math.SQRT1_2));
  const exponent = i64x2.shr_u(i64x2.add(scaled, offset), 52);
  const m = i64x2.add(i64x2.sub(scaled, i64x2.shl(exponent, 52)), f64x2.splat(1));
  const n = f64x2.sub(v128.or(exponent, f64x2.splat(TWO_TO_52)), f64x2.splat(TWO_TO_52 + 1075));
  // ln m = 2·atanh(s).
  const s = f64x2.div(f64x2.sub(m, f64x2.splat(1)), f64x2.add(m, f64x2.splat(1)));
  const z = f64x2.mul(s, s);
  let series = horner(constant(LOG_TERMS, 0), z, LOG_TERMS, 1);
  series = horner(horner(series, z, LOG_TERMS, 2), z, LOG_TERMS, 3);
  series = horner(horner(series, z, LOG_TERMS, 4), z, LOG_TERMS, 5);
  series = horner(horner(series, z, LOG_TERMS, 6), z, LOG_TERMS, 7);
  return f64x2.add(f64x2.mul(n, f64x2.splat(Math.LN2)), f64x2.mul(series, s));
}
