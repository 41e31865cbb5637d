import { get, getPair, setPair } from './memory';
import { addProduct } from './product';
import { columns, panelOf, size } from './tile';

/** A squared distance under this share of a row's squared length is that of the row from itself. */
const ROUNDING = 1e-14;

/** Takes `origin` from rows i and i + 1 of the panels, and returns their squared lengths. */
function center(i: i32, origin: i32): v128 {
  let squares = f64x2.splat(0);
  for (let d = 0, x = panelOf(i); d < columns; d++, x += 64) {
    const gap = f64x2.sub(v128.load(x), f64x2.splat(get(origin, d)));
    v128.store(x, gap);
    squares = addProduct(squares, gap, gap);
  }
  return squares;
}

/** Adds the distance of rows i and i + 1 to a point, given all but their own squared lengths. */
function addDistance(sums: i32, squares: i32, i: i32, rest: v128, weight: v128, roots: bool): void {
  const own = getPair(squares, i);
  const rough = f64x2.add(own, rest);
  const square = v128.and(rough, f64x2.gt(rough, f64x2.mul(own, f64x2.splat(ROUNDING))));
  setPair(sums, i, addProduct(getPair(sums, i), roots ? f64x2.sqrt(square) : square, weight));
}

/**
 * Each row's weighted sum of ‖x − c‖², or of its root, as ‖x‖² − 2x·c + ‖c‖² about `origin`. There is
 * an even `count` of points, each given as −2c, then ‖c‖² and its weight. `squares` is a spare line.
 */
export function sumDistances(
  points: i32,
  count: i32,
  origin: i32,
  roots: bool,
  squares: i32,
  sums: i32,
): void {
  const bytes = 8 * columns;
  const height = (size + 7) & ~7;
  for (let i = 0; i < height; i += 2) setPair(squares, i, center(i, origin));
  memory.fill(sums, 0, 8 * height);
  for (let k = 0; k < count; k += 2) {
    const a = points + k * (bytes + 16);
    const b = a + bytes + 16;
    for (let i = 0; i < height; i += 8) {
      let a0 = v128.load64_splat(a + bytes);
      let a1 = a0;
      let a2 = a0;
      let a3 = a0;
      let b0 = v128.load64_splat(b + bytes);
      let b1 = b0;
      let b2 = b0;
      let b3 = b0;
      for (let at = 0, x = panelOf(i); at < bytes; at += 8, x += 64) {
        const ofA = v128.load64_splat(a + at);
        const ofB = v128.load64_splat(b + at);
        const x0 = v128.load(x);
        a0 = addProduct(a0, x0, ofA);
        b0 = addProduct(b0, x0, ofB);
        const x1 = v128.load(x, 16);
        a1 = addProduct(a1, x1, ofA);
        b1 = addProduct(b1, x1, ofB);
        const x2 = v128.load(x, 32);
        a2 = addProduct(a2, x2, ofA);
        b2 = addProduct(b2, x2, ofB);
        const x3 = v128.load(x, 48);
        a3 = addProduct(a3, x3, ofA);
        b3 = addProduct(b3, x3, ofB);
      }
      const weightA = v128.load64_splat(a + bytes, 8);
      const weightB = v128.load64_splat(b + bytes, 8);
      inline.always(addDistance(sums, squares, i, a0, weightA, roots));
      inline.always(addDistance(sums, squares, i + 2, a1, weightA, roots));
      inline.always(addDistance(sums, squares, i + 4, a2, weightA, roots));
      inline.always(addDistance(sums, squares, i + 6, a3, weightA, roots));
      inline.always(addDistance(sums, squares, i, b0, weightB, roots));
      inline.always(addDistance(sums, squares, i + 2, b1, weightB, roots));
      inline.always(addDistance(sums, squares, i + 4, b2, weightB, roots));
      inline.always(addDistance(sums, squares, i + 6, b3, weightB, roots));
    }
  }
}
