/** Loops read whole vectors, and so a little past the end of an array. They drop those lanes. */
const OVERHANG = 64;

let top = 0;

export function freeAll(): void {
  top = (<i32>__heap_base + 63) & ~63;
}

/** Room for `length` float64, until `freeAll`. */
export function reserve(length: i32): i32 {
  const start = top;
  top += (8 * length + OVERHANG + 63) & ~63;
  const missingPages = (top >> 16) + 1 - memory.size();
  if (missingPages > 0) memory.grow(missingPages);
  memory.fill(start + 8 * length, 0, OVERHANG);
  return start;
}

/** The same, filled with zeros. */
export function allocate(length: i32): i32 {
  const start = reserve(length);
  memory.fill(start, 0, 8 * length);
  return start;
}

export function get(array: i32, index: i32): f64 {
  return load<f64>(array + 8 * index);
}

export function set(array: i32, index: i32, value: f64): void {
  store<f64>(array + 8 * index, value);
}

export function add(array: i32, index: i32, value: f64): void {
  set(array, index, get(array, index) + value);
}

/** Entries `index` and `index + 1`. */
export function getPair(array: i32, index: i32): v128 {
  return v128.load(array + 8 * index);
}

export function setPair(array: i32, index: i32, pair: v128): void {
  v128.store(array + 8 * index, pair);
}

export function sumOfLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}
