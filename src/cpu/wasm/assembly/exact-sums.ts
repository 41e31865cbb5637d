// The `ExactSums` of core/jobs.ts. The loops work on pairs, so each array needs one spare number at its end.
import { get } from './memory';
import { columns, rows, weights } from './tile';

let rounders = 0;
let coarse = 0;
let fine = 0;

export function beginSums(jobRounders: i32, coarseSums: i32, fineSums: i32): void {
  rounders = jobRounders;
  coarse = coarseSums;
  fine = fineSums;
}

function addPair(at: i32, pair: v128): void {
  v128.store(at, f64x2.add(v128.load(at), pair));
}

function takePair(at: i32, pair: v128): void {
  v128.store(at, f64x2.sub(v128.load(at), pair));
}

/** Moves one of the tile's rows, as w·x and w, from one centre's sums to another's. −1 is no centre. */
export function move(row: i32, from: i32, to: i32): void {
  const bytes = 8 * (columns + 1);
  const x = rows + 8 * row * columns;
  const weight = get(weights, row);
  const w = f64x2.splat(weight);
  const end = 8 * (columns & ~1);
  // A term of 0 fills the last pair.
  const last = columns & 1 ? f64x2(weight * load<f64>(x + end), weight) : f64x2(weight, 0);
  const grids = rounders;
  const toFine = fine - coarse;
  const target = coarse + to * bytes;
  const source = coarse + from * bytes;
  for (let at = 0; at <= end; at += 16) {
    const terms = at < end ? f64x2.mul(w, v128.load(x + at)) : last;
    const coarseRounder = v128.load(grids + at);
    const fineRounder = v128.load(grids + bytes + at);
    const part = f64x2.sub(f64x2.add(terms, coarseRounder), coarseRounder);
    const rest = f64x2.sub(f64x2.add(f64x2.sub(terms, part), fineRounder), fineRounder);
    addPair(target + at, part);
    addPair(target + toFine + at, rest);
    if (from < 0) continue;
    takePair(source + at, part);
    takePair(source + toFine + at, rest);
  }
}
