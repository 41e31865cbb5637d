// With r = the row's least distance / d, a share is r^(1/(m − 1)), and u is a share over their total.
import { exp, log } from './math';
import { getPair, setPair } from './memory';
import { LINE, size, weights } from './tile';

/** For a base from 0 to 1. The usual fuzziness, 2, needs no logarithm. */
function power(base: v128, exponent: f64): v128 {
  if (exponent === 1) return base;
  const logarithm = f64x2.mul(inline.always(log(base)), f64x2.splat(exponent));
  return v128.and(inline.always(exp(logarithm, -708)), f64x2.gt(base, f64x2.splat(0)));
}

/**
 * Turns lines of distances into shares, or, if `raised`, into their mth powers, which are share · r.
 * Finds each row's total of shares, and of their squares.
 */
export function toShares(
  lines: i32,
  count: i32,
  least: i32,
  fuzziness: f64,
  raised: bool,
  totals: i32,
  squares: i32,
): void {
  const height = size;
  const exponent = 1 / (fuzziness - 1);
  memory.fill(totals, 0, LINE);
  memory.fill(squares, 0, LINE);
  for (let k = 0; k < count; k++, lines += LINE) {
    for (let i = 0; i < height; i += 2) {
      // For a row on a centre, 0 / 0 becomes 1.
      const ratio = f64x2.pmin(f64x2.splat(1), f64x2.div(getPair(least, i), getPair(lines, i)));
      const share = inline.always(power(ratio, exponent));
      setPair(lines, i, raised ? f64x2.mul(share, ratio) : share);
      setPair(totals, i, f64x2.add(getPair(totals, i), share));
      setPair(squares, i, f64x2.add(getPair(squares, i), f64x2.mul(share, share)));
    }
  }
}

/**
 * Finds the scales w / total^m, which make raised shares w·u^m. Turns `least` into each row's Σu^m·d,
 * which is least · total / total^m, and `squares` into its Σu².
 */
export function toRowTerms(
  totals: i32,
  fuzziness: f64,
  scales: i32,
  least: i32,
  squares: i32,
): void {
  for (let i = 0; i < size; i += 2) {
    const inverse = f64x2.div(f64x2.splat(1), getPair(totals, i));
    const lowered = power(inverse, fuzziness - 1);
    setPair(scales, i, f64x2.mul(getPair(weights, i), f64x2.mul(lowered, inverse)));
    setPair(least, i, f64x2.mul(getPair(least, i), lowered));
    setPair(squares, i, f64x2.mul(getPair(squares, i), f64x2.mul(inverse, inverse)));
  }
}
