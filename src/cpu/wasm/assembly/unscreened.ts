// A few short distances cost less than the screen does, so these loops measure them all.
import { isSettled, LABEL, LIMIT_BYTES, LISTED, renew } from './bounds';
import { move } from './exact-sums';
import { toIndex } from './math';
import { get } from './memory';
import { squaredDistance } from './screen';
import { columns, panels, rows } from './tile';

/** Two orders of adding a distance's terms differ by far less than this factor. */
const NEAR_TIE = 1 + 1e-12;

// For each of the four rows that are measured together.
const LABELS = <i32>memory.data(32, 16);
const LEAST = <i32>memory.data(32, 16);
const OTHERS = <i32>memory.data(32, 16);

/** In the order of adding that every other pass uses. Renews the row's limits. */
function measureOne(row: i32, limit: i32, centers: i32, count: i32, drift: i32): void {
  const bytes = 8 * columns;
  let least = Infinity;
  let others = Infinity;
  let label = 0;
  for (let k = 0; k < count; k++) {
    const distance = squaredDistance(rows + row * bytes, centers + k * bytes);
    others = min(others, max(distance, least));
    if (distance < least) label = k;
    least = min(least, distance);
  }
  renew(limit, label, least, others, drift);
}

/** Lays out the four rows whose numbers begin at `list`, D×4. */
function placeFour(list: i32): void {
  const bytes = 8 * columns;
  const a = rows + bytes * load<i32>(list);
  const b = rows + bytes * load<i32>(list, 4);
  const c = rows + bytes * load<i32>(list, 8);
  const d = rows + bytes * load<i32>(list, 12);
  for (let at = 0, target = panels; at < bytes; at += 16, target += 64) {
    v128.store(target, v128.shuffle<f64>(v128.load(a + at), v128.load(b + at), 0, 2));
    v128.store(target, v128.shuffle<f64>(v128.load(c + at), v128.load(d + at), 0, 2), 16);
    v128.store(target, v128.shuffle<f64>(v128.load(a + at), v128.load(b + at), 1, 3), 32);
    v128.store(target, v128.shuffle<f64>(v128.load(c + at), v128.load(d + at), 1, 3), 48);
  }
}

function addSquares(sums: v128, x: v128, center: v128): v128 {
  const gaps = f64x2.sub(x, center);
  return f64x2.add(sums, f64x2.mul(gaps, gaps));
}

function measureFour(centers: i32, count: i32): void {
  const first = panels;
  const end = first + 32 * columns;
  let leastLeft = f64x2.splat(Infinity);
  let leastRight = leastLeft;
  let othersLeft = leastLeft;
  let othersRight = leastLeft;
  let labels = i32x4.splat(0);
  for (let k = 0; k < count; k++) {
    let left = f64x2.splat(0);
    let right = left;
    let x = first;
    do {
      const center = v128.load64_splat(centers);
      left = addSquares(left, v128.load(x), center);
      right = addSquares(right, v128.load(x, 16), center);
      centers += 8;
      x += 32;
    } while (x < end);
    const nearerLeft = f64x2.lt(left, leastLeft);
    const nearer = v128.shuffle<i32>(nearerLeft, f64x2.lt(right, leastRight), 0, 2, 4, 6);
    labels = i32x4.max_s(labels, v128.and(i32x4.splat(k), nearer));
    othersLeft = f64x2.pmin(othersLeft, f64x2.pmax(left, leastLeft));
    othersRight = f64x2.pmin(othersRight, f64x2.pmax(right, leastRight));
    leastLeft = f64x2.pmin(leastLeft, left);
    leastRight = f64x2.pmin(leastRight, right);
  }
  v128.store(LABELS, labels);
  v128.store(LEAST, leastLeft);
  v128.store(LEAST, leastRight, 16);
  v128.store(OTHERS, othersLeft);
  v128.store(OTHERS, othersRight, 16);
}

/** Relabels the listed rows, and moves those that change. Needs the tile's rows. */
export function moveListed(
  limits: i32,
  listed: i32,
  count: i32,
  oldCenters: i32,
  before: i32,
  centers: i32,
  now: i32,
): void {
  for (let first = 0; first < listed; first += 4) {
    inline.always(placeFour(LISTED + 4 * first));
    measureFour(centers, count);
    for (let place = 0, places = min(4, listed - first); place < places; place++) {
      const i = load<i32>(LISTED + 4 * (first + place));
      const limit = limits + LIMIT_BYTES * i;
      if (!inline.always(isSettled(limit, before))) measureOne(i, limit, oldCenters, count, before);
      const from = get(limit, LABEL);
      const least = get(LEAST, place);
      const others = get(OTHERS, place);
      if (others > NEAR_TIE * least) {
        inline.always(renew(limit, load<i32>(LABELS + 4 * place), least, others, now));
      } else {
        measureOne(i, limit, centers, count, now);
      }
      if (from !== get(limit, LABEL)) move(i, toIndex(from), toIndex(get(limit, LABEL)));
    }
  }
}
