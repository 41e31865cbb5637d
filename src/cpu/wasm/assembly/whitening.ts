// W(x − μ), for lower triangular W.
import { allocate, get, getPair, set } from './memory';
import { multiply, PRODUCT } from './product';
import { whitenedDistancesInThree } from './three-columns';
import { columns, LINE, panelOf, size } from './tile';

/** D×4: x − μ for four rows. */
let gaps = 0;

/** Copies D×D factors in the order that they are read: four rows at a time, up to the diagonal. */
export function packFactors(factors: i32, count: i32): i32 {
  const width = columns;
  gaps = allocate(4 * width);
  const packed = allocate(count * packedLength());
  for (let m = 0; m < count; m++, factors += 8 * width * width) {
    let strip = packed + 8 * m * packedLength();
    for (let j = 0; j < width; j++) {
      for (let d = 0; d <= j; d++) set(strip, 4 * d + (j & 3), get(factors, j * width + d));
      if ((j & 3) === 3) strip += 32 * (j + 1);
    }
  }
  return packed;
}

function packedLength(): i32 {
  const strips = (columns + 3) >> 2;
  return 8 * strips * (strips + 1);
}

function subtract(x: i32, mean: i32): void {
  let target = gaps;
  for (const end = mean + 8 * columns; mean < end; mean += 8, x += 64, target += 32) {
    const center = v128.load64_splat(mean);
    v128.store(target, f64x2.sub(v128.load(x), center));
    v128.store(target, f64x2.sub(v128.load(x, 16), center), 16);
  }
}

function squareAt(index: i32): v128 {
  const z = getPair(PRODUCT, index);
  return f64x2.mul(z, z);
}

/** Down the product's columns `first` and `first + 1`. */
function sumOfSquares(first: i32): v128 {
  const upper = f64x2.add(squareAt(first), squareAt(first + 4));
  return f64x2.add(upper, f64x2.add(squareAt(first + 8), squareAt(first + 12)));
}

/** A line of ‖W(x − μ)‖² for each mean and its packed factor. */
export function whitenedDistances(means: i32, count: i32, packed: i32, lines: i32): void {
  const width = columns;
  for (let m = 0; m < count; m++, means += 8 * width, lines += LINE) {
    const factor = packed + 8 * m * packedLength();
    if (width <= 3) {
      whitenedDistancesInThree(means, factor, lines);
      continue;
    }
    for (let i = 0; i < size; i += 4) {
      inline.always(subtract(panelOf(i), means));
      let left = f64x2.splat(0);
      let right = left;
      for (let j = 0, strip = factor; j < width; j += 4, strip += 32 * j) {
        inline.always(multiply(strip, gaps, min(j + 4, width)));
        left = f64x2.add(left, sumOfSquares(0));
        right = f64x2.add(right, sumOfSquares(2));
      }
      v128.store(lines + 8 * i, left);
      v128.store(lines + 8 * i, right, 16);
    }
  }
}

/** Replaces each x in the panels by W(x − origin). */
export function whitenPanels(origin: i32, packed: i32): void {
  const width = columns;
  for (let i = 0; i < size; i += 4) {
    const x = panelOf(i);
    subtract(x, origin);
    for (let j = 0, strip = packed; j < width; j += 4, strip += 32 * j) {
      const end = min(j + 4, width);
      multiply(strip, gaps, end);
      for (let d = j; d < end; d++) {
        v128.store(x + 64 * d, getPair(PRODUCT, 4 * (d - j)));
        v128.store(x + 64 * d, getPair(PRODUCT, 4 * (d - j) + 2), 16);
      }
    }
  }
}
