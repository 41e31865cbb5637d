// Each row's nearest centre, the first of equals, and its squared distance. The screen only rules
// centres out, so the answer is that of measuring them all.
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
import { columns, rows, size, weights } from './tile';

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

/** Needs `prepareScreen`. No other centre's squared distance is less than a row's entry of `others`. */
export function findNearest(
  centers: i32,
  count: i32,
  labels: i32,
  distances: i32,
  others: i32,
): void {
  const bytes = 8 * columns;
  for (let first = 0; first < size; first += 8) {
    const places = min(8, size - first);
    for (let place = 0; place < places; place++) placeRow(place, rows + (first + place) * bytes);
    screenRows();
    for (let place = 0, i = first; place < places; place++, i++) {
      const k = favouriteOf(place);
      const distance = inline.always(squaredDistance(rows + i * bytes, centers + k * bytes));
      const bound = inline.always(boundOnOthers(place));
      set(labels, i, <f64>k);
      set(distances, i, distance);
      set(
        others,
        i,
        bound > distance ? bound : lookAgain(place, i, centers, count, labels, distances),
      );
    }
  }
}

function addGaps(sums: i32, x: v128, center: v128, weight: v128): void {
  v128.store(sums, f64x2.add(v128.load(sums), f64x2.mul(f64x2.sub(x, center), weight)));
}

/** Adds w·(x − c) to `sums`. */
function addRow(x: i32, center: i32, weight: f64, sums: i32): void {
  const width = columns;
  const w = f64x2.splat(weight);
  for (const end = x + 8 * (width & ~3); x < end; x += 32, center += 32, sums += 32) {
    addGaps(sums, v128.load(x), v128.load(center), w);
    addGaps(sums + 16, v128.load(x, 16), v128.load(center, 16), w);
  }
  for (const end = x + 8 * (width & 3); x < end; x += 8, center += 8, sums += 8) {
    add(sums, 0, weight * (load<f64>(x) - load<f64>(center)));
  }
}

/** Adds each row's w and w·(x − c) to the sums of the centre that it is labelled with. */
export function addAssigned(centers: i32, labels: i32, weight: i32, deviation: i32): void {
  const bytes = 8 * columns;
  for (let i = 0, height = size; i < height; i++) {
    const k = toIndex(get(labels, i));
    add(weight, k, get(weights, i));
    inline.always(
      addRow(rows + i * bytes, centers + k * bytes, get(weights, i), deviation + k * bytes),
    );
  }
}
