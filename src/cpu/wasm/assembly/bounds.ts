// The entries that cpu/bounds.ts describes, for one tile. They settle most rows unread.
// A drift is the longest, followed by each centre's own.
import { toIndex } from './math';
import { get, set } from './memory';
import {
  boundOnOthers,
  favouriteOf,
  keepRow,
  limitOnFavourite,
  placeKept,
  screenRows,
} from './screen';
import { columns, rows, size, TILE } from './tile';

const LABEL = 0;
const UPPER = 1;
const LOWER = 2;
const LIMIT_BYTES = 24;

/** Far more than the relative rounding error of a distance. */
const MARGIN = 1e-11;

/** The numbers of some of the tile's rows. */
export const LISTED = <i32>memory.data(4 * TILE, 8);

function copyOf(copies: i32, row: i32): i32 {
  return copies + 8 * row * (1 + ((columns + 3) >> 2));
}

function renew(limit: i32, label: i32, square: f64, others: f64, drift: i32): void {
  set(limit, LABEL, <f64>label);
  set(limit, UPPER, Math.sqrt(square) * (1 + MARGIN) - get(drift, 1 + label));
  set(limit, LOWER, (Math.sqrt(others) + get(drift, 0)) * (1 - MARGIN));
}

function isSettled(limit: i32, drift: i32): bool {
  const upper = get(limit, UPPER) + get(drift, 1 + toIndex(get(limit, LABEL)));
  return upper < get(limit, LOWER) - get(drift, 0);
}

/** Takes in what `findNearest` found. */
export function renewLimits(
  limits: i32,
  labels: i32,
  distances: i32,
  others: i32,
  drift: i32,
): void {
  for (let i = 0; i < size; i++, limits += LIMIT_BYTES) {
    const label = toIndex(get(labels, i));
    inline.always(renew(limits, label, get(distances, i), get(others, i), drift));
  }
}

/** Lists the rows that another centre may have come nearer to than their own. Returns how many. */
export function listUnsettled(limits: i32, drift: i32): i32 {
  let listed = 0;
  for (let i = 0, height = size; i < height; i++, limits += LIMIT_BYTES) {
    store<i32>(LISTED + 4 * listed, i);
    listed += <i32>!inline.always(isSettled(limits, drift));
  }
  return listed;
}

export function lacksCopies(copies: i32, listed: i32): bool {
  for (let n = 0; n < listed; n++) {
    if (get(copyOf(copies, load<i32>(LISTED + 4 * n)), 0) === 0) return true;
  }
  return false;
}

/** Needs the tile's rows. */
export function keepCopies(copies: i32): void {
  for (let i = 0; i < size; i++) keepRow(rows + 8 * i * columns, copyOf(copies, i));
}

/**
 * Strikes from the list each row whose centre was known at the drift `before`, and whose copy shows that
 * it keeps it. Returns how many are left.
 */
export function screenListed(limits: i32, copies: i32, listed: i32, before: i32, now: i32): i32 {
  let left = 0;
  for (let first = 0; first < listed; first += 8) {
    const group = LISTED + 4 * first;
    const places = min(8, listed - first);
    for (let place = 0; place < places; place += 4) {
      const four = group + 4 * place;
      const a = copyOf(copies, load<i32>(four));
      const b = copyOf(copies, load<i32>(four, 4));
      const c = copyOf(copies, load<i32>(four, 8));
      const d = copyOf(copies, load<i32>(four, 12));
      inline.always(placeKept(place, a, b, c, d));
    }
    screenRows();
    for (let place = 0; place < places; place++) {
      const i = load<i32>(group + 4 * place);
      const limit = limits + LIMIT_BYTES * i;
      const label = favouriteOf(place);
      const own = inline.always(limitOnFavourite(place));
      const others = inline.always(boundOnOthers(place));
      const stays = <f64>label === get(limit, LABEL) && others > own;
      if (stays && inline.always(isSettled(limit, before))) {
        inline.always(renew(limit, label, own, others, now));
      } else {
        store<i32>(LISTED + 4 * left++, i);
      }
    }
  }
  return left;
}
