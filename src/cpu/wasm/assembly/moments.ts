// Σp, Σpδ and Σpδδᵀ for each cluster, where δ = x − anchor. Rows whose p is 0 cost next to nothing.
import { add, get, getPair, reserve, set, setPair } from './memory';
import { multiply, PRODUCT } from './product';
import { addMomentsInThree } from './three-columns';
import { columns, LINE, rows, size, TILE } from './tile';

/** What is summed of δδᵀ. */
enum Scatter {
  None,
  Diagonal,
  Dense,
}

/** The rows that count towards one cluster: for each, its p and its address. */
const MEMBERS = <i32>memory.data(16 * TILE, 16);
let memberCount = 0;

/** The members' δ and pδ, in strips of four columns. */
let gaps = 0;
let weightedGaps = 0;
const STRIP = 32 * TILE + 64;

const SUMS = <i32>memory.data(64, 16);

/** Lists the rows whose p = share · scale is not 0. Returns Σp. */
function selectMembers(shares: i32, scales: i32): f64 {
  const bytes = 8 * columns;
  const height = size;
  let member = MEMBERS;
  let weight: f64 = 0;
  for (let i = 0, row = rows; i < height; i++, row += bytes) {
    const p = get(shares, i) * get(scales, i);
    store<f64>(member, p);
    store<i32>(member, row, 8);
    // A branch here would be mispredicted.
    member += 16 * <i32>(reinterpret<i64>(p) !== 0);
    weight += p;
  }
  memberCount = (member - MEMBERS) >> 4;
  return weight;
}

/** Adds two vectors to the four columns from `first` on, or to as many as there are. */
function addFour(target: i32, first: i32, left: v128, right: v128): void {
  if (first + 4 <= columns) {
    setPair(target, first, f64x2.add(getPair(target, first), left));
    setPair(target, first + 2, f64x2.add(getPair(target, first + 2), right));
    return;
  }
  setPair(SUMS, 0, left);
  setPair(SUMS, 2, right);
  for (let d = first; d < columns; d++) add(target, d, get(SUMS, d - first));
}

/** Sums four columns at a time. Inlined, so that the kind of scatter is chosen by the compiler. */
function sumColumns(kind: Scatter, anchor: i32, deviation: i32, squares: i32): void {
  const end = MEMBERS + 16 * memberCount;
  for (let d = 0; d < columns; d += 4) {
    const leftAnchor = getPair(anchor, d);
    const rightAnchor = getPair(anchor, d + 2);
    let leftSum = f64x2.splat(0);
    let rightSum = leftSum;
    let leftSquares = leftSum;
    let rightSquares = leftSum;
    let gap = gaps + (d >> 2) * STRIP;
    let weightedGap = weightedGaps + (d >> 2) * STRIP;
    let member = MEMBERS;
    do {
      const p = v128.load64_splat(member);
      const x = load<i32>(member, 8) + 8 * d;
      const left = f64x2.sub(v128.load(x), leftAnchor);
      const right = f64x2.sub(v128.load(x, 16), rightAnchor);
      const weightedLeft = f64x2.mul(p, left);
      const weightedRight = f64x2.mul(p, right);
      leftSum = f64x2.add(leftSum, weightedLeft);
      rightSum = f64x2.add(rightSum, weightedRight);
      if (kind === Scatter.Diagonal) {
        leftSquares = f64x2.add(leftSquares, f64x2.mul(weightedLeft, left));
        rightSquares = f64x2.add(rightSquares, f64x2.mul(weightedRight, right));
      }
      if (kind === Scatter.Dense) {
        v128.store(gap, left);
        v128.store(gap, right, 16);
        v128.store(weightedGap, weightedLeft);
        v128.store(weightedGap, weightedRight, 16);
        gap += 32;
        weightedGap += 32;
      }
      member += 16;
    } while (member < end);
    addFour(deviation, d, leftSum, rightSum);
    if (kind === Scatter.Diagonal) addFour(squares, d, leftSquares, rightSquares);
  }
}

/** Adds Σpδδᵀ to the lower triangle of `scatter`, and to a few entries above it. */
function sumProducts(scatter: i32): void {
  const width = columns;
  for (let a = 0; a < width; a += 4) {
    for (let b = 0; b <= a; b += 4) {
      multiply(weightedGaps + (a >> 2) * STRIP, gaps + (b >> 2) * STRIP, memberCount);
      for (let j = a, line = PRODUCT; j < min(a + 4, width); j++, line += 32) {
        addFour(scatter + 8 * j * width, b, v128.load(line), v128.load(line, 16));
      }
    }
  }
}

/** Adds Σp and Σpδ to the sums of `count` clusters. A row's p is its entry of a line, times its scale. */
export function addDeviations(
  lines: i32,
  scales: i32,
  count: i32,
  anchors: i32,
  weight: i32,
  deviation: i32,
): void {
  for (let k = 0; k < count; k++) {
    add(weight, k, selectMembers(lines + k * LINE, scales));
    if (memberCount === 0) continue;
    const own = 8 * k * columns;
    inline.always(sumColumns(Scatter.None, anchors + own, deviation + own, 0));
  }
}

/** Call it before `addMoments` with dense scatter. */
export function prepareDenseScatter(): void {
  const length = (((columns + 3) >> 2) * STRIP) >> 3;
  gaps = reserve(length);
  weightedGaps = reserve(length);
}

/** The same as `addDeviations`, with Σpδδᵀ or its diagonal. It needs the panels too. */
export function addMoments(
  lines: i32,
  scales: i32,
  count: i32,
  anchors: i32,
  weight: i32,
  deviation: i32,
  scatter: i32,
  dense: bool,
): void {
  for (let k = 0; k < count; k++, lines += LINE) {
    const own = 8 * k * columns;
    if (dense && columns <= 3) {
      add(
        weight,
        k,
        addMomentsInThree(lines, scales, anchors + own, deviation + own, scatter + own * columns),
      );
      continue;
    }
    add(weight, k, selectMembers(lines, scales));
    if (memberCount === 0) continue;
    if (dense) {
      inline.always(sumColumns(Scatter.Dense, anchors + own, deviation + own, 0));
      sumProducts(scatter + own * columns);
    } else {
      inline.always(sumColumns(Scatter.Diagonal, anchors + own, deviation + own, scatter + own));
    }
  }
}

/** Copies each matrix's lower triangle over its upper one. */
export function mirror(matrices: i32, count: i32): void {
  const width = columns;
  for (let k = 0; k < count; k++, matrices += 8 * width * width) {
    for (let a: i32 = 1; a < width; a++) {
      for (let b = 0; b < a; b++) set(matrices, b * width + a, get(matrices, a * width + b));
    }
  }
}

/** Lines that give each row wholly to the cluster of its label. */
export function fillByLabel(labels: i32, count: i32, lines: i32): void {
  memory.fill(lines, 0, count * LINE);
  for (let i = 0; i < size; i++) set(lines + <i32>get(labels, i) * LINE, i, 1);
}
