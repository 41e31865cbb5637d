// Each of these measures the tile's panels from some points, and writes a line for each point.
import { columns, LINE, panels, size } from './tile';

enum Term {
  Square,
  ScaledSquare,
  ScaledMagnitude,
}

function addTerm(term: Term, sum: v128, x: v128, center: v128, scale: v128): v128 {
  const gap = f64x2.sub(x, center);
  const z = term === Term.Square ? gap : f64x2.mul(gap, scale);
  return f64x2.add(sum, term === Term.ScaledMagnitude ? f64x2.abs(z) : f64x2.mul(z, z));
}

/** Inlined, so that the choice of term is made by the compiler. */
function measure(term: Term, point: i32, scales: i32, line: i32): void {
  const bytes = 8 * columns;
  let x = panels;
  for (const end = line + 8 * size; line < end; line += 64) {
    let sum0 = f64x2.splat(0);
    let sum1 = sum0;
    let sum2 = sum0;
    let sum3 = sum0;
    let at = 0;
    do {
      const center = v128.load64_splat(point + at);
      const scale = term === Term.Square ? center : v128.load64_splat(scales + at);
      sum0 = inline.always(addTerm(term, sum0, v128.load(x), center, scale));
      sum1 = inline.always(addTerm(term, sum1, v128.load(x, 16), center, scale));
      sum2 = inline.always(addTerm(term, sum2, v128.load(x, 32), center, scale));
      sum3 = inline.always(addTerm(term, sum3, v128.load(x, 48), center, scale));
      x += 64;
      at += 8;
    } while (at < bytes);
    v128.store(line, sum0);
    v128.store(line, sum1, 16);
    v128.store(line, sum2, 32);
    v128.store(line, sum3, 48);
  }
}

/** Σ(x − c)². */
export function squaredDistances(points: i32, count: i32, lines: i32): void {
  for (let k = 0; k < count; k++) {
    inline.always(measure(Term.Square, points + 8 * k * columns, 0, lines + k * LINE));
  }
}

/** Σ(s·(x − c))². Each point's scales s lie `stride` numbers after those of the one before. */
export function scaledDistances(
  points: i32,
  count: i32,
  scales: i32,
  stride: i32,
  lines: i32,
): void {
  for (let k = 0; k < count; k++, scales += 8 * stride) {
    inline.always(measure(Term.ScaledSquare, points + 8 * k * columns, scales, lines + k * LINE));
  }
}

/** Σ|s·(x − c)|. */
export function manhattanDistances(points: i32, count: i32, scales: i32, lines: i32): void {
  for (let k = 0; k < count; k++) {
    const point = points + 8 * k * columns;
    inline.always(measure(Term.ScaledMagnitude, point, scales, lines + k * LINE));
  }
}
