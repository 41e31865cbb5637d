// Pixels and points have so few columns that a loop over them costs more than its arithmetic. These
// loops are written out for three. With fewer, the spare ones repeat the last column, and are dropped.
import { add, get, getPair, setPair, sumOfLanes } from './memory';
import { columns, panelOf, size } from './tile';

function dot2(a0: v128, b0: v128, a1: v128, b1: v128): v128 {
  return f64x2.add(f64x2.mul(a0, b0), f64x2.mul(a1, b1));
}

/** A line of ‖W(x − μ)‖². `strip` is W as `packFactors` lays it out. */
export function whitenedDistancesInThree(mean: i32, strip: i32, line: i32): void {
  const second = min(1, columns - 1);
  const third = columns - 1;
  const meanX = f64x2.splat(get(mean, 0));
  const meanY = f64x2.splat(get(mean, second));
  const meanZ = f64x2.splat(get(mean, third));
  const xx = f64x2.splat(get(strip, 0));
  const yx = f64x2.splat(get(strip, 1));
  const zx = f64x2.splat(get(strip, 2));
  const yy = f64x2.splat(get(strip, 5));
  const zy = f64x2.splat(get(strip, 6));
  const zz = f64x2.splat(get(strip, 10));
  for (let first = 0; first < size; first += 8) {
    for (let i = 0, rows = panelOf(first); i < 8; i += 2, rows += 16) {
      const x = f64x2.sub(v128.load(rows), meanX);
      const y = f64x2.sub(v128.load(rows + 64 * second), meanY);
      const z = f64x2.sub(v128.load(rows + 64 * third), meanZ);
      const u = f64x2.mul(xx, x);
      const v = dot2(yx, x, yy, y);
      const w = f64x2.add(dot2(zx, x, zy, y), f64x2.mul(zz, z));
      setPair(line, first + i, f64x2.add(dot2(u, u, v, v), f64x2.mul(w, w)));
    }
  }
}

/** Adds Σpδ and the lower triangle of Σpδδᵀ, for p = share · scale. Returns Σp. */
export function addMomentsInThree(
  shares: i32,
  scales: i32,
  anchor: i32,
  deviation: i32,
  scatter: i32,
): f64 {
  const width = columns;
  const second = min(1, width - 1);
  const third = width - 1;
  const anchorX = f64x2.splat(get(anchor, 0));
  const anchorY = f64x2.splat(get(anchor, second));
  const anchorZ = f64x2.splat(get(anchor, third));
  let weight = f64x2.splat(0);
  let sumX = weight;
  let sumY = weight;
  let sumZ = weight;
  let xx = weight;
  let yx = weight;
  let yy = weight;
  let zx = weight;
  let zy = weight;
  let zz = weight;
  for (let first = 0; first < size; first += 8) {
    const end = min(first + 8, size);
    for (let i = first, rows = panelOf(first); i < end; i += 2, rows += 16) {
      const p = f64x2.mul(getPair(shares, i), getPair(scales, i));
      const x = f64x2.sub(v128.load(rows), anchorX);
      const y = f64x2.sub(v128.load(rows + 64 * second), anchorY);
      const z = f64x2.sub(v128.load(rows + 64 * third), anchorZ);
      const px = f64x2.mul(p, x);
      const py = f64x2.mul(p, y);
      const pz = f64x2.mul(p, z);
      weight = f64x2.add(weight, p);
      sumX = f64x2.add(sumX, px);
      sumY = f64x2.add(sumY, py);
      sumZ = f64x2.add(sumZ, pz);
      xx = f64x2.add(xx, f64x2.mul(px, x));
      yx = f64x2.add(yx, f64x2.mul(py, x));
      yy = f64x2.add(yy, f64x2.mul(py, y));
      zx = f64x2.add(zx, f64x2.mul(pz, x));
      zy = f64x2.add(zy, f64x2.mul(pz, y));
      zz = f64x2.add(zz, f64x2.mul(pz, z));
    }
  }
  add(deviation, 0, sumOfLanes(sumX));
  add(scatter, 0, sumOfLanes(xx));
  if (width > 1) {
    add(deviation, 1, sumOfLanes(sumY));
    add(scatter, width, sumOfLanes(yx));
    add(scatter, width + 1, sumOfLanes(yy));
  }
  if (width > 2) {
    add(deviation, 2, sumOfLanes(sumZ));
    add(scatter, 6, sumOfLanes(zx));
    add(scatter, 7, sumOfLanes(zy));
    add(scatter, 8, sumOfLanes(zz));
  }
  return sumOfLanes(weight);
}
