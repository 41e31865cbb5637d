import { freeAll, get, getPair, reserve, set, setPair } from './memory';

/** The rows that are worked on at a time. They, and a line of results for each cluster, stay in the cache. */
export const TILE = 128;

/** The bytes of a line: one number for each row of the tile. */
export const LINE = 8 * TILE;

export let columns = 0;
/** How many rows the tile holds now. */
export let size = 0;
/** Row-major. */
export let rows = 0;
export let weights = 0;
/** The same rows in panels of eight, each D×8, so that a vector holds one column of two rows. */
export let panels = 0;

/** Frees everything, and makes room for a tile. */
export function begin(width: i32): void {
  freeAll();
  columns = width;
  rows = reserve(TILE * width);
  panels = reserve(TILE * width);
  weights = reserve(TILE);
}

/** The rest of the tile has weight 0. */
export function setSize(count: i32): void {
  size = count;
  memory.fill(weights + 8 * count, 0, 8 * (TILE - count));
}

/** Where a row's first column lies in its panel. The others follow 64 bytes apart. */
export function panelOf(row: i32): i32 {
  return panels + 8 * ((row & ~7) * columns + (row & 7));
}

/** Fills the rows from float32 values. */
export function widen(source: i32): void {
  const target = rows;
  const length = size * columns;
  for (let at = 0; at < length; at += 4) {
    setPair(target, at, f64x2.promote_low_f32x4(v128.load64_zero(source + 4 * at)));
    setPair(target, at + 2, f64x2.promote_low_f32x4(v128.load64_zero(source + 4 * at, 8)));
  }
}

/** Multiplies each row by its entry of a line. */
export function scaleRows(line: i32): void {
  const width = columns;
  for (let i = 0, row = rows; i < size; i++, row += 8 * width) {
    const scale = f64x2.splat(get(line, i));
    for (let d = 0; d + 1 < width; d += 2) setPair(row, d, f64x2.mul(getPair(row, d), scale));
    if (width & 1) set(row, width - 1, get(row, width - 1) * get(line, i));
  }
}

/** Past the last row, a panel repeats it. */
export function fillPanels(): void {
  const width = columns;
  for (let i = 0; i < ((size + 7) & ~7); i += 2) {
    const first = rows + 8 * width * min(i, size - 1);
    const second = rows + 8 * width * min(i + 1, size - 1);
    let target = panelOf(i);
    for (let d = 0; d + 1 < width; d += 2, target += 128) {
      const a = getPair(first, d);
      const b = getPair(second, d);
      v128.store(target, v128.shuffle<f64>(a, b, 0, 2));
      v128.store(target, v128.shuffle<f64>(a, b, 1, 3), 64);
    }
    if (width & 1) v128.store(target, f64x2(get(first, width - 1), get(second, width - 1)));
  }
}

/** Turns `count` lines into one row of `count` numbers for each row of the tile. */
export function transpose(lines: i32, count: i32, target: i32): void {
  const height = size;
  for (let k = 0; k < count; k++, lines += LINE) {
    for (let i = 0; i < height; i++) set(target, i * count + k, get(lines, i));
  }
}

/** The sum of a line, under the rows' weights. */
export function weightedSum(line: i32): f64 {
  let sum: f64 = 0;
  for (let i = 0; i < size; i++) sum += get(weights, i) * get(line, i);
  return sum;
}

/** Each row's smallest entry among `count` lines, and the first line that has it. */
export function findSmallest(lines: i32, count: i32, labels: i32, least: i32): void {
  const height = size;
  memory.fill(labels, 0, LINE);
  memory.copy(least, lines, LINE);
  for (let k: i32 = 1; k < count; k++) {
    const line = lines + k * LINE;
    const label = f64x2.splat(<f64>k);
    for (let i = 0; i < height; i += 2) {
      const entry = getPair(line, i);
      const before = getPair(least, i);
      setPair(labels, i, f64x2.pmax(getPair(labels, i), v128.and(label, f64x2.lt(entry, before))));
      setPair(least, i, f64x2.pmin(before, entry));
    }
  }
}
