import { squaredDistances } from './distances';
import { exp } from './math';
import { getPair, setPair } from './memory';
import { addDeviations } from './moments';
import { columns, LINE, size, weights } from './tile';

const SHARES = <i32>memory.data(LINE, 16);

/** Turns squared distances into the kernel's weights. Returns whether any row is within `reach`. */
function toKernel(reach: f64, decay: f64): bool {
  const height = size;
  let any = f64x2.splat(0);
  for (let i = 0; i < height; i += 2) {
    const distance = getPair(SHARES, i);
    const within = f64x2.le(distance, f64x2.splat(reach));
    let share = f64x2.splat(1);
    if (decay !== 0) share = inline.always(exp(f64x2.mul(distance, f64x2.splat(decay)), -100));
    setPair(SHARES, i, v128.and(share, within));
    any = v128.or(any, within);
  }
  return v128.any_true(any);
}

/** Adds to each point's sums the rows within a squared distance `reach`, weighted by e^(decay·d²). */
export function addShifts(
  points: i32,
  count: i32,
  reach: f64,
  decay: f64,
  weight: i32,
  deviation: i32,
): void {
  for (let k = 0; k < count; k++) {
    const own = 8 * k * columns;
    squaredDistances(points + own, 1, SHARES);
    if (!toKernel(reach, decay)) continue;
    addDeviations(SHARES, weights, 1, points + own, weight + 8 * k, deviation + own);
  }
}
