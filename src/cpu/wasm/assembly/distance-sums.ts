import { get, getPair, setPair } from './memory';
import { LINE, size } from './tile';

/** Adds up `count` lines, or their roots, under one weight for each line. */
export function addLines(lines: i32, count: i32, weights: i32, roots: bool, sums: i32): void {
  const height = size;
  for (let k = 0; k < count; k++, lines += LINE) {
    const weight = f64x2.splat(get(weights, k));
    for (let i = 0; i < height; i += 2) {
      const entry = roots ? f64x2.sqrt(getPair(lines, i)) : getPair(lines, i);
      setPair(sums, i, f64x2.add(getPair(sums, i), f64x2.mul(entry, weight)));
    }
  }
}
