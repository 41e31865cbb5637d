// The `ExactSums` of core/jobs.ts. The loops work on pairs, so each array needs one spare number at its end.
import { toIndex } from './math';
import { get } from './memory';
import { columns, rows, size, weights } from './tile';

let rounders = 0;
let coarse = 0;
let fine = 0;

export function beginSums(jobRounders: i32, coarseSums: i32, fineSums: i32): void {
  rounders = jobRounders;
  coarse = coarseSums;
  fine = fineSums;
}

/** Adds the coarse and the fine parts of two terms to the sums that lie `at` bytes in. */
function addParts(terms: v128, sign: v128, rounder: i32, at: i32): void {
  const coarseRounder = v128.load(rounder);
  const fineRounder = v128.load(rounder + 8 * (columns + 1));
  const part = f64x2.sub(f64x2.add(terms, coarseRounder), coarseRounder);
  const rest = f64x2.sub(f64x2.add(f64x2.sub(terms, part), fineRounder), fineRounder);
  v128.store(coarse + at, f64x2.add(v128.load(coarse + at), f64x2.mul(sign, part)));
  v128.store(fine + at, f64x2.add(v128.load(fine + at), f64x2.mul(sign, rest)));
}

/** Adds a row's w·x and w to one centre's sums, or takes them away. A term of 0 fills the last pair. */
function addRow(row: i32, label: i32, sign: f64): void {
  const x = rows + 8 * row * columns;
  const sums = 8 * label * (columns + 1);
  const weight = get(weights, row);
  const w = f64x2.splat(weight);
  const signs = f64x2.splat(sign);
  const end = 8 * (columns & ~1);
  for (let at = 0; at < end; at += 16) {
    inline.always(addParts(f64x2.mul(w, v128.load(x + at)), signs, rounders + at, sums + at));
  }
  const last = columns & 1 ? f64x2(weight * load<f64>(x + end), weight) : f64x2(weight, 0);
  inline.always(addParts(last, signs, rounders + end, sums + end));
}

/** Moves one of the tile's rows from one centre's sums to another's. −1 is no centre. */
export function move(row: i32, from: i32, to: i32): void {
  addRow(row, to, 1);
  if (from >= 0) addRow(row, from, -1);
}

export function moveRelabelled(oldLabels: i32, labels: i32): void {
  for (let i = 0, height = size; i < height; i++) {
    const from = toIndex(get(oldLabels, i));
    const to = toIndex(get(labels, i));
    if (from !== to) move(i, from, to);
  }
}
