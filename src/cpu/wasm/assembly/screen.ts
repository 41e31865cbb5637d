// Lower bounds on squared distances, from ‖x‖² + ‖c‖² − 2x·c with x and c as 16-bit whole numbers,
// of which one instruction multiplies eight. Both are measured from one origin, scaled to a
// length of LENGTH, and rounded. That moves each by at most √D / 2, and so their product by at most
// LENGTH·√D + D/4. The bounds allow for this, and for every other rounding.
import { ROUNDER } from './math';
import { add, allocate, get, getPair, set, setPair, sumOfLanes } from './memory';
import { columns } from './tile';

const LENGTH = 32700.0;

/** Under every root, so that a length whose square underflows is not underrated. */
const TINY = 1e-300;

/** A row that is more units than this from the origin would overflow float32, and gets no bounds. */
const MOST_UNITS = 1e15;

let count = 0;
let pairs = 0;
let origin = 0;
/** The length of the longest centre. Float32 works in this unit. */
let unit: f64 = 0;
let slack: i32 = 0;
/** In groups of four centres, each ⌈D/2⌉ × 4 pairs. */
let roundedCenters = 0;
/** Two float32 for each centre: ‖c‖², and 2‖c‖ / LENGTH². */
let centerTerms = 0;
/** Two more: the most that its score is too low by is the first, plus the second times the row's length. */
let leeways = 0;
/** What underflow may take from a squared distance, or TINY add to it, in squared units. */
let dust: f32 = 0;
/** ⌈D/2⌉ × 8 pairs. */
let roundedRows = 0;
/** K×8: the products, and then the scores ‖c‖² − 2x·c in float32. */
let scores = 0;

// For each of the eight rows that are screened together.
const SQUARES = <i32>memory.data(64, 16);
const LENGTHS = <i32>memory.data(32, 16);
const FAVOURITES = <i32>memory.data(32, 16);
const LOWEST = <i32>memory.data(32, 16);
const RUNNERS_UP = <i32>memory.data(32, 16);
const LEADS = <i32>memory.data(32, 16);

/** In memory, for the reason that math.ts gives. */
const SHRINK = <i32>memory.data<f32>([1 - 1e-6]);
const STRETCH = <i32>memory.data<f32>([1 + 1e-6]);
const FARTHEST = <i32>memory.data<f32>([<f32>MOST_UNITS]);

function squaredGaps(a: v128, b: v128): v128 {
  const gaps = f64x2.sub(a, b);
  return f64x2.mul(gaps, gaps);
}

/** The exact form. */
export function squaredDistance(a: i32, b: i32): f64 {
  let left = f64x2.splat(0);
  let right = left;
  const width = columns;
  for (const end = a + 8 * (width & ~3); a < end; a += 32, b += 32) {
    left = f64x2.add(left, squaredGaps(v128.load(a), v128.load(b)));
    right = f64x2.add(right, squaredGaps(v128.load(a, 16), v128.load(b, 16)));
  }
  if (width & 2) left = f64x2.add(left, squaredGaps(v128.load(a), v128.load(b)));
  if (width & 1) {
    const last = 8 * (width & 2);
    right = f64x2.add(right, squaredGaps(v128.load64_zero(a + last), v128.load64_zero(b + last)));
  }
  return sumOfLanes(f64x2.add(left, right));
}

function scaledBits(x: v128, from: v128, scale: v128, rounder: v128): v128 {
  return f64x2.add(f64x2.mul(f64x2.sub(x, from), scale), rounder);
}

/** Writes the point's pairs of columns, `stride` bytes apart, and perhaps one pair of nonsense more. */
function round(point: i32, length: f64, target: i32, stride: i32): void {
  const scale = f64x2.splat(LENGTH / length);
  const rounder = f64x2.splat(ROUNDER);
  let from = origin;
  for (
    const end = point + 8 * columns;
    point < end;
    point += 32, from += 32, target += 2 * stride
  ) {
    const left = scaledBits(v128.load(point), v128.load(from), scale, rounder);
    const right = scaledBits(v128.load(point, 16), v128.load(from, 16), scale, rounder);
    const lows = v128.shuffle<i32>(left, right, 0, 2, 4, 6);
    const narrow = i16x8.narrow_i32x4_s(lows, lows);
    v128.store32_lane(target, narrow, 0);
    v128.store32_lane(target + stride, narrow, 1);
  }
}

export function meanOf(points: i32, amount: i32): i32 {
  const width = columns;
  const mean = allocate(width);
  const share = f64x2.splat(1 / <f64>amount);
  for (let k = 0; k < amount; k++) {
    for (let d = 0; d < width; d += 2) {
      const part = f64x2.mul(share, getPair(points, k * width + d));
      setPair(mean, d, f64x2.add(getPair(mean, d), part));
    }
  }
  return mean;
}

/** The nearer `from` lies to the rows and the centres, the tighter are the bounds. */
export function prepareScreen(centers: i32, centerCount: i32, from: i32): void {
  const width = columns;
  const padded = (centerCount + 3) & ~3;
  count = centerCount;
  pairs = (width + 1) >> 1;
  slack = <i32>(LENGTH * Math.sqrt(<f64>width) + <f64>width / 4 + 1e-6 * LENGTH * LENGTH);
  origin = from;
  roundedCenters = allocate((padded * pairs) >> 1);
  centerTerms = allocate(padded);
  leeways = allocate(padded);
  roundedRows = allocate(4 * (pairs + 3));
  scores = allocate(4 * padded);
  const squares = allocate(count);
  unit = 0;
  for (let k = 0; k < count; k++) {
    add(squares, k, squaredDistance(centers + 8 * k * width, origin));
    unit = max(unit, Math.sqrt(get(squares, k) + TINY));
  }
  dust = <f32>((2 * TINY) / (unit * unit) + 2e-20);
  for (let k = 0; k < count; k++) {
    const length = Math.sqrt(get(squares, k) + TINY);
    // Only the true columns are kept, so that a row's nonsense is multiplied by 0.
    round(centers + 8 * k * width, length, roundedRows, 4);
    const target = roundedCenters + 4 * ((k & ~3) * pairs + (k & 3));
    if (width & 1) store<i16>(roundedRows + 2 * width, 0);
    for (let j = 0; j < pairs; j++) store<i32>(target + 16 * j, load<i32>(roundedRows + 4 * j));
    const square = get(squares, k) / (unit * unit);
    const factor = (2 * length) / unit / (LENGTH * LENGTH);
    store<f32>(centerTerms + 8 * k, <f32>(square * (1 - 1e-6)));
    store<f32>(centerTerms + 8 * k, <f32>factor, 4);
    store<f32>(leeways + 8 * k, <f32>(3e-6 * square) + dust);
    store<f32>(leeways + 8 * k, <f32>(2.001 * <f64>slack * factor), 4);
  }
}

/** Puts a row in one of the eight places. */
export function placeRow(place: i32, row: i32): void {
  const square = inline.always(squaredDistance(row, origin));
  const length = Math.sqrt(square + TINY);
  inline.always(round(row, length, roundedRows + 4 * place, 32));
  const isNear = length < MOST_UNITS * unit;
  store<f64>(SQUARES + 8 * place, isNear ? square * (1 - 1e-10) : -Infinity);
  store<f32>(LENGTHS + 4 * place, isNear ? <f32>(length / unit) : 0);
}

/** Writes what the screen needs of a row, whatever the centres: its length, never 0, and its pairs. */
export function keepRow(row: i32, copy: i32): void {
  const length = Math.sqrt(inline.always(squaredDistance(row, origin)) + TINY);
  set(copy, 0, length);
  inline.always(round(row, length, copy + 8, 4));
}

function lengthsOf(a: i32, b: i32): v128 {
  const lengths = v128.load64_lane(b, v128.load64_zero(a), 1);
  return f32x4.demote_f64x2_zero(f64x2.div(lengths, f64x2.splat(unit)));
}

/** Puts four such copies in the places from `place` on. It may write three pairs of nonsense more. */
export function placeKept(place: i32, a: i32, b: i32, c: i32, d: i32): void {
  const lengths = v128.shuffle<i64>(
    inline.always(lengthsOf(a, b)),
    inline.always(lengthsOf(c, d)),
    0,
    2,
  );
  v128.store(LENGTHS + 4 * place, lengths);
  let target = roundedRows + 4 * place;
  for (let at = 8, end = at + 4 * pairs; at < end; at += 16, target += 128) {
    const fromA = v128.load(a + at);
    const fromB = v128.load(b + at);
    const fromC = v128.load(c + at);
    const fromD = v128.load(d + at);
    const lowAB = v128.shuffle<i32>(fromA, fromB, 0, 4, 1, 5);
    const lowCD = v128.shuffle<i32>(fromC, fromD, 0, 4, 1, 5);
    const highAB = v128.shuffle<i32>(fromA, fromB, 2, 6, 3, 7);
    const highCD = v128.shuffle<i32>(fromC, fromD, 2, 6, 3, 7);
    v128.store(target, v128.shuffle<i64>(lowAB, lowCD, 0, 2));
    v128.store(target, v128.shuffle<i64>(lowAB, lowCD, 1, 3), 32);
    v128.store(target, v128.shuffle<i64>(highAB, highCD, 0, 2), 64);
    v128.store(target, v128.shuffle<i64>(highAB, highCD, 1, 3), 96);
  }
}

function addProducts(sums: v128, a: v128, b: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(a, b));
}

/** The most that x·c can be, for the eight rows and each centre. Four centres share each read. */
function multiplyAll(): void {
  const start = i32x4.splat(slack);
  const first = roundedRows;
  const end = first + 32 * pairs;
  let centers = roundedCenters;
  for (let target = scores, last = target + 32 * count; target < last; target += 128) {
    let left0 = start;
    let left1 = start;
    let left2 = start;
    let left3 = start;
    let right0 = start;
    let right1 = start;
    let right2 = start;
    let right3 = start;
    let x = first;
    do {
      const left = v128.load(x);
      const right = v128.load(x, 16);
      const center0 = v128.load32_splat(centers);
      left0 = addProducts(left0, center0, left);
      right0 = addProducts(right0, center0, right);
      const center1 = v128.load32_splat(centers, 4);
      left1 = addProducts(left1, center1, left);
      right1 = addProducts(right1, center1, right);
      const center2 = v128.load32_splat(centers, 8);
      left2 = addProducts(left2, center2, left);
      right2 = addProducts(right2, center2, right);
      const center3 = v128.load32_splat(centers, 12);
      left3 = addProducts(left3, center3, left);
      right3 = addProducts(right3, center3, right);
      centers += 16;
      x += 32;
    } while (x < end);
    v128.store(target, left0);
    v128.store(target, right0, 16);
    v128.store(target, left1, 32);
    v128.store(target, right1, 48);
    v128.store(target, left2, 64);
    v128.store(target, right2, 80);
    v128.store(target, left3, 96);
    v128.store(target, right3, 112);
  }
}

/** Turns four rows' products with a centre into their scores. */
function toScores(at: i32, lengths: v128, square: v128, factor: v128): v128 {
  const products = f32x4.mul(f32x4.convert_i32x4_s(v128.load(at)), f32x4.mul(lengths, factor));
  const found = f32x4.sub(square, products);
  v128.store(at, found);
  return found;
}

/** Scores the eight rows, and finds each one's lowest two. */
function rank(): void {
  const lengthsLeft = v128.load(LENGTHS);
  const lengthsRight = v128.load(LENGTHS, 16);
  let lowLeft = f32x4.splat(Infinity);
  let lowRight = lowLeft;
  let nextLeft = lowLeft;
  let nextRight = lowLeft;
  let labelLeft = i32x4.splat(0);
  let labelRight = labelLeft;
  for (
    let k = 0, amount = count, terms = centerTerms, at = scores;
    k < amount;
    k++, terms += 8, at += 32
  ) {
    const square = v128.load32_splat(terms);
    const factor = v128.load32_splat(terms, 4);
    const label = i32x4.splat(k);
    const left = inline.always(toScores(at, lengthsLeft, square, factor));
    labelLeft = i32x4.max_s(labelLeft, v128.and(label, f32x4.lt(left, lowLeft)));
    nextLeft = f32x4.pmin(nextLeft, f32x4.pmax(left, lowLeft));
    lowLeft = f32x4.pmin(lowLeft, left);
    const right = inline.always(toScores(at + 16, lengthsRight, square, factor));
    labelRight = i32x4.max_s(labelRight, v128.and(label, f32x4.lt(right, lowRight)));
    nextRight = f32x4.pmin(nextRight, f32x4.pmax(right, lowRight));
    lowRight = f32x4.pmin(lowRight, right);
  }
  v128.store(FAVOURITES, labelLeft);
  v128.store(FAVOURITES, labelRight, 16);
  v128.store(LOWEST, lowLeft);
  v128.store(LOWEST, lowRight, 16);
  v128.store(RUNNERS_UP, nextLeft);
  v128.store(RUNNERS_UP, nextRight, 16);
}

export function screenRows(): void {
  multiplyAll();
  rank();
}

function boundOf(place: i32, score: f32): f64 {
  return get(SQUARES, place) + (<f64>score - 1e-20) * (unit * unit);
}

/** The centre with the lowest bound. */
export function favouriteOf(place: i32): i32 {
  return load<i32>(FAVOURITES + 4 * place);
}

/** No other centre's squared distance is less than this. */
export function boundOnOthers(place: i32): f64 {
  return inline.always(boundOf(place, load<f32>(RUNNERS_UP + 4 * place)));
}

export function boundOn(place: i32, center: i32): f64 {
  return inline.always(boundOf(place, load<f32>(scores + 32 * center + 4 * place)));
}

/** The leeways of the favourites of two rows. */
function leewaysOf(place: i32): v128 {
  const first = v128.load64_zero(leeways + 8 * favouriteOf(place));
  return v128.load64_lane(leeways + 8 * favouriteOf(place + 1), first, 1);
}

/** For `leadOf`, after kept copies were screened. It allows for each rounding, either way. */
export function findLeads(): void {
  const shrink = v128.load32_splat(SHRINK);
  const stretch = v128.load32_splat(STRETCH);
  for (let place = 0; place < 8; place += 4) {
    const lengths = v128.load(LENGTHS + 4 * place);
    const squares = f32x4.mul(lengths, lengths);
    const left = inline.always(leewaysOf(place));
    const right = inline.always(leewaysOf(place + 2));
    const leeway = f32x4.add(
      v128.shuffle<f32>(left, right, 0, 2, 4, 6),
      f32x4.mul(v128.shuffle<f32>(left, right, 1, 3, 5, 7), lengths),
    );
    const own = f32x4.add(f32x4.mul(squares, stretch), v128.load(LOWEST + 4 * place));
    const others = f32x4.add(f32x4.mul(squares, shrink), v128.load(RUNNERS_UP + 4 * place));
    const leads = f32x4.sub(
      f32x4.mul(f32x4.sqrt(f32x4.sub(others, f32x4.splat(dust))), shrink),
      f32x4.mul(f32x4.sqrt(f32x4.add(own, leeway)), stretch),
    );
    // A copy that was never made has a length of 0.
    const isMade = f32x4.gt(lengths, f32x4.splat(0));
    const isNear = f32x4.lt(lengths, v128.load32_splat(FARTHEST));
    v128.store(LEADS + 4 * place, v128.and(leads, v128.and(isMade, isNear)));
  }
}

/** If it is above 0, every other centre is at least this much farther from the row than its favourite. */
export function leadOf(place: i32): f64 {
  return <f64>load<f32>(LEADS + 4 * place) * unit;
}
