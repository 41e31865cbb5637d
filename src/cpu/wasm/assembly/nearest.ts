// Each row's nearest centre, the first of equals, and its squared distance. Bounds only rule centres
// out, so the answer is that of measuring them all.
import { toIndex } from './math';
import { add, get, set } from './memory';
import {
  boundOn,
  boundOnOthers,
  favouriteOf,
  placeRow,
  screenRows,
  squaredDistance,
} from './screen';
import { columns, rows, size, TILE, weights } from './tile';

/** Far more than the relative rounding error of a distance. */
const MARGIN = 1e-11;

/** The rows that their old bounds did not settle. */
const UNSETTLED = <i32>memory.data(4 * TILE, 4);

/** Keeps the rows whose centre is nearer than any other can have come. Returns how many others there are. */
function listUnsettled(centers: i32, bounds: i32, drift: f64, labels: i32, distances: i32): i32 {
  const bytes = 8 * columns;
  let listed = 0;
  for (let i = 0; i < size; i++) {
    const label = get(bounds, 2 * i);
    const bound = get(bounds, 2 * i + 1) - drift;
    let distance = Infinity;
    if (bound > 0) {
      distance = inline.always(squaredDistance(rows + i * bytes, centers + toIndex(label) * bytes));
    }
    set(labels, i, bound > 0 ? label : -1);
    set(distances, i, distance);
    store<i32>(UNSETTLED + 4 * listed, i);
    listed += <i32>(distance >= bound * bound);
  }
  return listed;
}

/** Measures each centre that the screen leaves in the running. Returns a bound on all but the nearest. */
function lookAgain(place: i32, i: i32, centers: i32, count: i32, labels: i32, distances: i32): f64 {
  const bytes = 8 * columns;
  const favourite = favouriteOf(place);
  let label = favourite;
  let least = get(distances, i);
  let others = Infinity;
  for (let k = 0; k < count; k++) {
    if (k === favourite) continue;
    let distance = inline.always(boundOn(place, k));
    if (!(distance > least)) distance = squaredDistance(rows + i * bytes, centers + k * bytes);
    if (distance < least || (distance === least && k < label)) {
      others = least;
      least = distance;
      label = k;
    } else if (distance < others) {
      others = distance;
    }
  }
  set(labels, i, <f64>label);
  set(distances, i, least);
  return others;
}

/** Needs `prepareScreen`. Reads and renews the rows' `bounds`, which cpu/blocks.ts describes. */
export function findNearest(
  centers: i32,
  count: i32,
  bounds: i32,
  drift: f64,
  labels: i32,
  distances: i32,
): void {
  const bytes = 8 * columns;
  const listed = listUnsettled(centers, bounds, drift, labels, distances);
  for (let first = 0; first < listed; first += 8) {
    const group = UNSETTLED + 4 * first;
    const places = min(8, listed - first);
    for (let place = 0; place < places; place++) {
      placeRow(place, rows + load<i32>(group + 4 * place) * bytes);
    }
    screenRows();
    for (let place = 0; place < places; place++) {
      const i = load<i32>(group + 4 * place);
      const k = favouriteOf(place);
      if (get(labels, i) !== <f64>k) {
        set(labels, i, <f64>k);
        set(distances, i, inline.always(squaredDistance(rows + i * bytes, centers + k * bytes)));
      }
      let others = inline.always(boundOnOthers(place));
      if (!(others > get(distances, i))) {
        others = lookAgain(place, i, centers, count, labels, distances);
      }
      set(bounds, 2 * i, get(labels, i));
      set(bounds, 2 * i + 1, (Math.sqrt(others) + drift) * (1 - MARGIN));
    }
  }
}

function addGaps(sums: i32, x: v128, center: v128, weight: v128): void {
  v128.store(sums, f64x2.add(v128.load(sums), f64x2.mul(f64x2.sub(x, center), weight)));
}

/** Adds each row's w and w·(x − c) to the sums of the centre that it is labelled with. */
export function addAssigned(centers: i32, labels: i32, weight: i32, deviation: i32): void {
  const width = columns;
  const toSums = deviation - centers;
  for (let i = 0, x = rows, height = size; i < height; i++) {
    const k = toIndex(get(labels, i));
    const w = f64x2.splat(get(weights, i));
    let center = centers + 8 * k * width;
    add(weight, k, get(weights, i));
    for (const end = x + 8 * (width & ~3); x < end; x += 32, center += 32) {
      addGaps(center + toSums, v128.load(x), v128.load(center), w);
      addGaps(center + toSums + 16, v128.load(x, 16), v128.load(center, 16), w);
    }
    for (const end = x + 8 * (width & 3); x < end; x += 8, center += 8) {
      add(center + toSums, 0, get(weights, i) * (load<f64>(x) - load<f64>(center)));
    }
  }
}
