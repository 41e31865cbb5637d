// The entries that cpu/bounds.ts describes, for one block. They settle most rows unread.
// A list holds the numbers of some of the block's rows, in order, as 32-bit whole numbers.
import { move } from './exact-sums';
import { toIndex } from './math';
import { get, reserve } from './memory';
import { favouriteOf, findLeads, keepRow, leadOf, placeKept, screenRows } from './screen';
import { columns, rows, size } from './tile';

/** The bits of a limit that hold its label. */
const LABEL = 4095;

/** Far more than the relative rounding error of a distance, or than a label adds to a limit. */
const MARGIN = 1e-11;

let blockRows = 0;
let limits = 0;

/** The rows whose limits do not settle them. */
export let unsettled = 0;
/** Those of them that the screen gave to another centre, and for each the label that it had. */
export let moved = 0;
let oldLabels = 0;
export let movedCount = 0;
/** Those that it could not decide. */
export let doubtful = 0;
export let doubtfulCount = 0;

export function beginBounds(blockLimits: i32, count: i32): void {
  const length = 1 + (count >> 1);
  blockRows = count;
  limits = blockLimits;
  unsettled = reserve(length);
  moved = reserve(length);
  oldLabels = reserve(length);
  doubtful = reserve(length);
}

function entryOf(list: i32, n: i32): i32 {
  return load<i32>(list + 4 * n);
}

function labelOf(row: i32): i32 {
  return load<i32>(limits + 8 * row) & LABEL;
}

function copyOf(copies: i32, row: i32): i32 {
  return copies + 8 * row * (1 + ((columns + 3) >> 2));
}

/** Every other centre is farther from the row than its own by at least `lead`, which may be negative or NaN. */
function renew(row: i32, label: i32, lead: f64, drift: i32): void {
  const limit = f64x2.splat((lead + get(drift, label)) * (1 - MARGIN));
  const finite = f64x2.pmin(f64x2.pmax(f64x2.splat(0), limit), f64x2.splat(1e300));
  store<i64>(limits + 8 * row, (i64x2.extract_lane(finite, 0) & ~(<i64>LABEL)) | label);
}

/** Lists the rows that another centre may have come as near to as their own. Returns how many. */
export function listUnsettled(drift: i32): i32 {
  const first = limits;
  let next = unsettled;
  for (let row = 0, count = blockRows; row < count; row++) {
    const limit = first + 8 * row;
    store<i32>(next, row);
    next += 4 * <i32>!(get(drift, load<i32>(limit) & LABEL) < load<f64>(limit));
  }
  movedCount = doubtfulCount = 0;
  return (next - unsettled) >> 2;
}

/** Needs the tile's rows. */
export function keepCopies(copies: i32): void {
  for (let i = 0; i < size; i++) keepRow(rows + 8 * i * columns, copyOf(copies, i));
}

/**
 * Screens the unsettled rows from number `first` to `end` of their list. `copies` begins with that of
 * the first. A row gets a new limit if the screen shows its centre, and is doubtful otherwise.
 */
export function screenUnsettled(first: i32, end: i32, copies: i32, drift: i32): void {
  const list = unsettled;
  const base = copyOf(copies, -entryOf(list, first));
  let moves = movedCount;
  for (; first < end; first += 8) {
    for (let n = first; n < first + 8; n += 4) {
      const a = copyOf(base, entryOf(list, min(n, end - 1)));
      const b = copyOf(base, entryOf(list, min(n + 1, end - 1)));
      const c = copyOf(base, entryOf(list, min(n + 2, end - 1)));
      const d = copyOf(base, entryOf(list, min(n + 3, end - 1)));
      inline.always(placeKept(n - first, a, b, c, d));
    }
    screenRows();
    findLeads();
    for (let place = 0, places = min(8, end - first); place < places; place++) {
      const row = entryOf(list, first + place);
      const lead = leadOf(place);
      if (lead > 0) {
        const label = favouriteOf(place);
        const old = labelOf(row);
        store<i32>(moved + 4 * moves, row);
        store<i32>(oldLabels + 4 * moves, old);
        moves += <i32>(label !== old);
        inline.always(renew(row, label, lead, drift));
      } else {
        store<i32>(doubtful + 4 * doubtfulCount++, row);
      }
    }
  }
  movedCount = moves;
}

/** Adds the tile, which holds the block's rows from `first` on, to the sums of their labels. */
export function addLabelled(first: i32): void {
  for (let i = 0; i < size; i++) move(i, -1, labelOf(first + i));
}

/** Corrects the sums for the tile, which holds the moved rows from number `first` of their list. */
export function sumMoved(first: i32): void {
  for (let i = 0, n = first; i < size; i++, n++) {
    move(i, entryOf(oldLabels, n), labelOf(entryOf(moved, n)));
  }
}

/** Takes in what `findNearest` found for the tile, which holds the rows of `list`, and corrects the sums. */
export function renewMeasured(
  list: i32,
  labels: i32,
  distances: i32,
  others: i32,
  drift: i32,
): void {
  for (let i = 0; i < size; i++) {
    const row = entryOf(list, i);
    const label = toIndex(get(labels, i));
    if (label !== labelOf(row)) move(i, labelOf(row), label);
    const own = Math.sqrt(get(distances, i)) * (1 + MARGIN);
    renew(row, label, Math.sqrt(get(others, i)) * (1 - MARGIN) - own, drift);
  }
}
