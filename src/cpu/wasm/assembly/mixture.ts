import { exp, log } from './math';
import { get, getPair, setPair } from './memory';
import { LINE, size, weights } from './tile';

/** Infinities would become NaN further on. */
const FARTHEST = 1e200;

/** A density this far below its row's largest, in logarithms, counts as 0. */
const NEGLIGIBLE = -60.0;

/** Turns lines of ‖W(x − μ)‖² into costs, −log(α·N(x)), and finds each row's least. */
export function toCosts(lines: i32, count: i32, offsets: i32, least: i32): void {
  const height = size;
  for (let i = 0; i < height; i += 2) setPair(least, i, f64x2.splat(Infinity));
  for (let m = 0; m < count; m++, lines += LINE) {
    const offset = f64x2.splat(get(offsets, m));
    for (let i = 0; i < height; i += 2) {
      const distance = f64x2.pmin(f64x2.splat(FARTHEST), getPair(lines, i));
      const cost = f64x2.sub(f64x2.mul(distance, f64x2.splat(0.5)), offset);
      setPair(lines, i, cost);
      setPair(least, i, f64x2.pmin(getPair(least, i), cost));
    }
  }
}

/** Turns costs into densities relative to each row's largest, and finds their totals and log p(x). */
export function toDensities(
  lines: i32,
  count: i32,
  least: i32,
  totals: i32,
  logDensities: i32,
): void {
  const height = size;
  memory.fill(totals, 0, LINE);
  for (let m = 0; m < count; m++, lines += LINE) {
    for (let i = 0; i < height; i += 2) {
      const relative = f64x2.sub(getPair(least, i), getPair(lines, i));
      const density = inline.always(exp(relative, NEGLIGIBLE));
      setPair(lines, i, density);
      setPair(totals, i, f64x2.add(getPair(totals, i), density));
    }
  }
  for (let i = 0; i < height; i += 2) {
    const logTotal = inline.always(log(getPair(totals, i)));
    setPair(logDensities, i, f64x2.sub(logTotal, getPair(least, i)));
  }
}

/** Divides each row's entries by its total. */
export function normalize(lines: i32, count: i32, totals: i32): void {
  const height = size;
  for (let m = 0; m < count; m++, lines += LINE) {
    for (let i = 0; i < height; i += 2) {
      setPair(lines, i, f64x2.div(getPair(lines, i), getPair(totals, i)));
    }
  }
}

/** Each row's weight over its total. */
export function weightsOver(totals: i32, scales: i32): void {
  memory.fill(scales, 0, LINE);
  for (let i = 0; i < size; i += 2) {
    setPair(scales, i, f64x2.div(getPair(weights, i), getPair(totals, i)));
  }
}
