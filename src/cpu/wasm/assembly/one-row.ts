// A module of its own, small enough to compile at once, with memory that no pass overwrites.
import { get, getPair, set, sumOfLanes } from './memory';

/** Entries j to j + 3 of W·δ, squared and summed. `factor` is the address of W's row j. */
function fourSquares(factor: i32, gaps: i32, j: i32, columns: i32): f64 {
  const stride = 8 * columns;
  let z0 = f64x2.splat(0);
  let z1 = z0;
  let z2 = z0;
  let z3 = z0;
  // A pair may reach past the diagonal, where W is 0, or past the last column, where δ is.
  for (const end = gaps + 8 * (j + 4); gaps < end; gaps += 16, factor += 16) {
    const gap = v128.load(gaps);
    z0 = f64x2.add(z0, f64x2.mul(gap, v128.load(factor)));
    z1 = f64x2.add(z1, f64x2.mul(gap, v128.load(factor + stride)));
    z2 = f64x2.add(z2, f64x2.mul(gap, v128.load(factor + 2 * stride)));
    z3 = f64x2.add(z3, f64x2.mul(gap, v128.load(factor + 3 * stride)));
  }
  const upper = f64x2.add(f64x2.shuffle(z0, z1, 0, 2), f64x2.shuffle(z0, z1, 1, 3));
  const lower = f64x2.add(f64x2.shuffle(z2, z3, 0, 2), f64x2.shuffle(z2, z3, 1, 3));
  return sumOfLanes(f64x2.add(f64x2.mul(upper, upper), f64x2.mul(lower, lower)));
}

/** ‖W(x − μ)‖² for each mean and its lower triangular factor. `gaps` has room for D + 1 numbers. */
export function whitenedDistances(
  row: i32,
  columns: i32,
  means: i32,
  factors: i32,
  count: i32,
  gaps: i32,
  distances: i32,
): void {
  for (let m = 0; m < count; m++, means += 8 * columns) {
    for (let d = 0; d < columns; d += 2) {
      v128.store(gaps + 8 * d, f64x2.sub(getPair(row, d), getPair(means, d)));
    }
    set(gaps, columns, 0);
    let sum: f64 = 0;
    let j = 0;
    for (; j < (columns & 3); j++, factors += 8 * columns) {
      let z: f64 = 0;
      for (let d = 0; d <= j; d++) z += get(gaps, d) * get(factors, d);
      sum += z * z;
    }
    for (; j < columns; j += 4, factors += 32 * columns) {
      sum += inline.always(fourSquares(factors, gaps, j, columns));
    }
    set(distances, m, sum);
  }
}
