// The entries that cpu/bounds.ts describes, for one tile. They settle most rows unread.
import { toIndex } from './math';
import { get, set } from './memory';
import { boundOnOthers, favouriteOf, keepRow, limitOnFavourite, placeKept, screenRows } from './screen';
import { columns, rows, size, TILE } from './tile';

const LABEL = 0;
const UPPER = 1;
const LOWER = 2;
const ROUNDED = 3;

/** Far more than the relative rounding error of a distance. */
const MARGIN = 1e-11;

/** The numbers of some of the tile's rows. */
export const LISTED = <i32>memory.data(4 * TILE, 8);

function entryOf(entries: i32, row: i32): i32 {
  return entries + 8 * row * (ROUNDED + 1 + ((columns + 3) >> 2));
}

function renew(entry: i32, label: i32, square: f64, others: f64, own: i32, longest: f64): void {
  set(entry, LABEL, <f64>label);
  set(entry, UPPER, Math.sqrt(square) * (1 + MARGIN) - get(own, label));
  set(entry, LOWER, (Math.sqrt(others) + longest) * (1 - MARGIN));
}

/** Takes in what `findNearest` found. */
export function renewEntries(
  entries: i32,
  labels: i32,
  distances: i32,
  others: i32,
  own: i32,
  longest: f64,
): void {
  for (let i = 0; i < size; i++) {
    const label = toIndex(get(labels, i));
    inline.always(renew(entryOf(entries, i), label, get(distances, i), get(others, i), own, longest));
  }
}

/** Lists the rows that another centre may have come nearer to than their own. Returns how many. */
export function listUnsettled(entries: i32, own: i32, longest: f64): i32 {
  let listed = 0;
  for (let i = 0, height = size; i < height; i++) {
    const entry = entryOf(entries, i);
    const upper = get(entry, UPPER) + get(own, toIndex(get(entry, LABEL)));
    store<i32>(LISTED + 4 * listed, i);
    listed += <i32>!(upper < get(entry, LOWER) - longest);
  }
  return listed;
}

/** Whether some listed row has no rounded copy yet. */
export function lacksCopies(entries: i32, listed: i32): bool {
  for (let n = 0; n < listed; n++) {
    if (get(entryOf(entries, load<i32>(LISTED + 4 * n)), ROUNDED) === 0) return true;
  }
  return false;
}

/** Needs the tile's rows. */
export function keepCopies(entries: i32): void {
  for (let i = 0; i < size; i++) keepRow(rows + 8 * i * columns, entryOf(entries, i) + 8 * ROUNDED);
}

/** Strikes from the list each row whose copy shows that it keeps its centre. Returns how many are left. */
export function screenListed(entries: i32, listed: i32, own: i32, longest: f64): i32 {
  let left = 0;
  for (let first = 0; first < listed; first += 8) {
    const group = LISTED + 4 * first;
    const places = min(8, listed - first);
    for (let place = 0; place < places; place++) {
      placeKept(place, entryOf(entries, load<i32>(group + 4 * place)) + 8 * ROUNDED);
    }
    screenRows();
    for (let place = 0; place < places; place++) {
      const i = load<i32>(group + 4 * place);
      const entry = entryOf(entries, i);
      const label = favouriteOf(place);
      const limit = inline.always(limitOnFavourite(place));
      const others = inline.always(boundOnOthers(place));
      if (<f64>label === get(entry, LABEL) && others > limit) {
        inline.always(renew(entry, label, limit, others, own, longest));
      } else {
        store<i32>(LISTED + 4 * left++, i);
      }
    }
  }
  return left;
}
