// A few short distances cost less than bounds do. So these loops score every row against every centre,
// by ‖c‖² − 2x·c in float32, and measure a row in float64 only if rounding could have misled them.
import { move } from './exact-sums';
import { allocate, get, getPair } from './memory';
import { squaredDistance } from './screen';
import { columns, panels, rows, size } from './tile';

/** Scores stay below this unless a row is so far off that float32 may overflow. */
const HIGHEST: f32 = 1e30;

let count = 0;
let centers = 0;
let origin = 0;
/** One over the length of the longest centre. */
let scale: f64 = 0;
/** For each centre in float32: ‖c‖², and then −2c. */
let terms = 0;

/** Of the eight rows that are scored together. */
const LABELS = <i32>memory.data(32, 16);

export function prepareNarrow(points: i32, amount: i32, from: i32): void {
  const width = columns;
  count = amount;
  centers = points;
  origin = from;
  terms = allocate(count * (width + 1));
  let longest: f64 = 0;
  for (let k = 0; k < count; k++) {
    longest = max(longest, squaredDistance(centers + 8 * k * width, origin));
  }
  // Where squares underflow, float64 itself ties distances, and so every row must be measured.
  scale = longest > 1e-280 ? 1 / Math.sqrt(longest) : NaN;
  for (let k = 0, at = terms; k < count; k++, at += 4 * (width + 1)) {
    store<f32>(at, <f32>(squaredDistance(centers + 8 * k * width, origin) * scale * scale));
    for (let d = 0; d < width; d++) {
      const coordinate = (get(centers, k * width + d) - get(origin, d)) * scale;
      store<f32>(at + 4 * d, <f32>(-2 * coordinate), 4);
    }
  }
}

function nearestOf(row: i32, points: i32): i32 {
  const bytes = 8 * columns;
  let least = Infinity;
  let label = 0;
  for (let k = 0; k < count; k++) {
    const distance = squaredDistance(rows + row * bytes, points + k * bytes);
    if (distance < least) label = k;
    least = min(least, distance);
  }
  return label;
}

/** Two columns of two rows in float32, the rows alternating. */
function narrowed(x: i32, bytes: i32, from: v128, scales: v128): v128 {
  const first = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.sub(v128.load(x), from), scales));
  const second = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.sub(v128.load(x + bytes), from), scales));
  return v128.shuffle<f32>(first, second, 0, 4, 1, 5);
}

/** Fills the panels with float32, each D×8. The last may end in a column of nonsense. */
function fillNarrowPanels(): void {
  const width = columns;
  const bytes = 8 * width;
  const scales = f64x2.splat(scale);
  const end = rows + bytes * ((size + 7) & ~7);
  // Last columns first, so that the next panel's first column overwrites that nonsense.
  for (let d = (width - 1) & ~1; d >= 0; d -= 2) {
    const from = getPair(origin, d);
    let target = panels + 32 * d;
    for (let x = rows + 8 * d; x < end; x += 8 * bytes, target += 32 * width) {
      for (let half = 0; half < 2; half++) {
        const upper = narrowed(x + 4 * half * bytes, bytes, from, scales);
        const lower = narrowed(x + (4 * half + 2) * bytes, bytes, from, scales);
        v128.store(target + 16 * half, v128.shuffle<f64>(upper, lower, 0, 2));
        v128.store(target + 16 * half, v128.shuffle<f64>(upper, lower, 1, 3), 32);
      }
    }
  }
}

/** Writes the labels of a panel's rows, with NaN for each that is in doubt. */
function labelPanel(panel: i32): void {
  const end = panel + 32 * columns;
  let lowLeft = f32x4.splat(HIGHEST);
  let lowRight = lowLeft;
  let nextLeft = lowLeft;
  let nextRight = lowLeft;
  let labelLeft = i32x4.splat(0);
  let labelRight = labelLeft;
  let at = terms;
  for (let k = 0, amount = count; k < amount; k++, at += 4) {
    let left = v128.load32_splat(at);
    let right = left;
    let x = panel;
    do {
      const center = v128.load32_splat(at, 4);
      left = f32x4.add(left, f32x4.mul(center, v128.load(x)));
      right = f32x4.add(right, f32x4.mul(center, v128.load(x, 16)));
      at += 4;
      x += 32;
    } while (x < end);
    const label = i32x4.splat(k);
    labelLeft = i32x4.max_s(labelLeft, v128.and(label, f32x4.lt(left, lowLeft)));
    labelRight = i32x4.max_s(labelRight, v128.and(label, f32x4.lt(right, lowRight)));
    nextLeft = f32x4.pmin(nextLeft, f32x4.pmax(left, lowLeft));
    nextRight = f32x4.pmin(nextRight, f32x4.pmax(right, lowRight));
    lowLeft = f32x4.pmin(lowLeft, left);
    lowRight = f32x4.pmin(lowRight, right);
  }
  v128.store(LABELS, inline.always(unlessInDoubt(labelLeft, f32x4.sub(nextLeft, lowLeft), panel)));
  v128.store(
    LABELS,
    inline.always(unlessInDoubt(labelRight, f32x4.sub(nextRight, lowRight), panel + 16)),
    16,
  );
}

/** With ‖c‖ ≤ 1, a score is off by less than 2⁻²³·(D + 4)·(1 + ‖x‖²). Two scores make a lead. */
function unlessInDoubt(labels: v128, leads: v128, x: i32): v128 {
  let sizes = f32x4.splat(1);
  for (const end = x + 32 * columns; x < end; x += 32) {
    sizes = f32x4.add(sizes, f32x4.mul(v128.load(x), v128.load(x)));
  }
  const isSure = f32x4.gt(leads, f32x4.mul(sizes, f32x4.splat(3e-7 * <f32>(columns + 4))));
  return v128.or(f32x4.convert_i32x4_s(labels), v128.not(isSure));
}

/**
 * Relabels the tile's rows, and moves those that change. A mark is a row's label plus the stamp of the
 * pass that found it. Without `oldCenters`, every row joins its centre anew.
 */
export function moveNarrow(marks: i32, oldCenters: i32, oldStamp: f32, stamp: f32): void {
  fillNarrowPanels();
  const oldStamps = f32x4.splat(oldStamp);
  const stamps = f32x4.splat(stamp);
  for (let first = 0, height = size; first < height; first += 8, marks += 32) {
    labelPanel(panels + 4 * first * columns);
    const left = v128.load(LABELS);
    const right = v128.load(LABELS, 16);
    const changedLeft = i32x4.bitmask(f32x4.ne(f32x4.add(left, oldStamps), v128.load(marks)));
    const changedRight = i32x4.bitmask(f32x4.ne(f32x4.add(right, oldStamps), v128.load(marks, 16)));
    for (let changed = changedLeft | (changedRight << 4); changed; changed &= changed - 1) {
      const place = ctz(changed);
      const row = first + place;
      if (row >= height) break;
      const label = load<f32>(LABELS + 4 * place);
      const to = isNaN(label) ? nearestOf(row, centers) : <i32>label;
      const old = load<f32>(marks + 4 * place) - oldStamp;
      const isKnown = old >= 0 && old < <f32>count;
      const from = !oldCenters ? -1 : isKnown ? <i32>old : nearestOf(row, oldCenters);
      if (from !== to) move(row, from, to);
      store<f32>(LABELS + 4 * place, <f32>to);
    }
    v128.store(marks, f32x4.add(v128.load(LABELS), stamps));
    v128.store(marks, f32x4.add(v128.load(LABELS, 16), stamps), 16);
  }
}
