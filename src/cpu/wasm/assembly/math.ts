import { set } from './memory';

const STEPS = 256;

/** 2^(j / STEPS). */
const POWERS = <i32>memory.data(8 * STEPS, 8);
for (let j = 0; j < STEPS; j++) set(POWERS, j, Math.exp((Math.LN2 * j) / STEPS));

/** ln 2 in two parts. The first is short, so that its whole multiples are exact. */
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;

/** 1.5 · 2^52. Adding it rounds a number, and leaves that whole number in the sum's low bits. */
export const ROUNDER = 6755399441055744.0;

/** a·b + c. */
function mulAdd(a: v128, b: v128, c: f64): v128 {
  return f64x2.add(f64x2.mul(a, b), f64x2.splat(c));
}

/** e^x to about an ulp, and 0 unless x is above `lowest`, which is at least −708. */
export function exp(x: v128, lowest: f64): v128 {
  // x = n·ln 2 / STEPS + r.
  const bounded = f64x2.pmax(f64x2.splat(lowest), x);
  const bits = mulAdd(bounded, f64x2.splat(STEPS / Math.LN2), ROUNDER);
  const n = f64x2.sub(bits, f64x2.splat(ROUNDER));
  const rough = f64x2.sub(bounded, f64x2.mul(n, f64x2.splat(LN2_HIGH / STEPS)));
  const r = f64x2.sub(rough, f64x2.mul(n, f64x2.splat(LN2_LOW / STEPS)));
  const series = mulAdd(mulAdd(mulAdd(r, f64x2.splat(1.0 / 24), 1.0 / 6), r, 0.5), r, 1);
  const fraction = f64x2(
    load<f64>(8 * i8x16.extract_lane_u(bits, 0), POWERS),
    load<f64>(8 * i8x16.extract_lane_u(bits, 8), POWERS),
  );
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
  // ln m = 2·atanh(s), by the polynomial of fdlibm.
  const s = f64x2.div(f64x2.sub(m, f64x2.splat(1)), f64x2.add(m, f64x2.splat(1)));
  const z = f64x2.mul(s, s);
  let series = mulAdd(z, f64x2.splat(0.14798198605116586), 0.15313837699209373);
  series = mulAdd(series, z, 0.1818357216161805);
  series = mulAdd(series, z, 0.22222198432149784);
  series = mulAdd(series, z, 0.2857142874366239);
  series = mulAdd(series, z, 0.3999999999940942);
  series = mulAdd(series, z, 0.6666666666666735);
  series = mulAdd(series, z, 2);
  return f64x2.add(f64x2.mul(n, f64x2.splat(Math.LN2)), f64x2.mul(series, s));
}
