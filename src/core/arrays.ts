import { count, describe, InputError } from './errors.js';
import { LIMITS } from './limits.js';

export type Nested = number | Nested[];

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && !(value instanceof DataView));
}

export function total(values: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum;
}

export function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

export function runningTotals(values: ArrayLike<number>): Float64Array {
  const totals = new Float64Array(values.length);
  for (let i = 0, sum = 0; i < values.length; i++) totals[i] = sum += values[i];
  return totals;
}

export function concatenate(parts: readonly Float64Array[]): Float64Array {
  const whole = new Float64Array(total(parts.map(({ length }) => length)));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function largest(values: ArrayLike<number>): number {
  return values[indexOfLargest(values)];
}

/** The first, if several are equal. */
export function indexOfLargest(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

export function product(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}

export function clamp(value: number, limit: number): number {
  if (value > limit) return limit;
  return value < -limit ? -limit : value;
}

/** 0, 1, …, length − 1. */
export function range(length: number): number[] {
  // Array.from takes ten times as long.
  const indices: number[] = [];
  while (indices.length + 1 <= length) indices.push(indices.length);
  return indices;
}

/** A view of one row of a row-major matrix. */
export function rowOf(values: Float64Array, index: number, width: number): Float64Array {
  return values.subarray(index * width, (index + 1) * width);
}

export function toRows(values: Float64Array, width: number): number[][] {
  return range(values.length / width).map((i) => {
    // Several times as fast as Array.from, which goes through an iterator.
    const row = new Array<number>(width);
    for (let d = 0; d < width; d++) row[d] = values[i * width + d];
    return row;
  });
}

/** Row-major values as plain nested arrays. */
export function nest(values: Float64Array, shape: readonly number[]): Nested[] {
  if (shape.length === 1) return Array.from(values);
  if (shape.length === 2 && shape[1] > 0) return toRows(values, shape[1]);
  const inner = shape.slice(1);
  return range(shape[0]).map((index) => nest(rowOf(values, index, product(inner)), inner));
}

/** The reverse of `nest`, for arrays that a user gave under `name`: it checks them as it goes. */
export function flatten(
  nested: unknown,
  shape: readonly number[],
  name: string,
  limit: number = LIMITS.mean,
): Float64Array {
  const values: number[] = [];
  const refuse = (place: string, problem: string): never => {
    throw new InputError(
      `${place} ${problem}. Give ${name} as ${shape.join(' × ')} numbers within ±${limit.toPrecision(1)}.`,
    );
  };
  const isValue = (item: unknown): item is number =>
    typeof item === 'number' && Math.abs(item) <= limit;
  const visit = (item: unknown, depth: number, place: string): void => {
    if (depth === shape.length) {
      if (isValue(item)) values.push(item);
      else refuse(place, `is ${describe(item)}`);
    } else if (!isList(item)) {
      refuse(place, `is ${describe(item)}, not an array`);
    } else if (item.length !== shape[depth]) {
      refuse(place, `has ${count(item.length, 'item')}, not ${shape[depth]}`);
    } else {
      for (let i = 0; i < item.length; i++) {
        const part = item[i];
        // Naming a value's place would take longer than all the rest.
        if (depth + 1 === shape.length && isValue(part)) values.push(part);
        else visit(part, depth + 1, `${place}[${i}]`);
      }
    }
  };
  visit(nested, 0, name);
  return new Float64Array(values);
}

/** The length of the first row: the number of columns that a user's nested array implies. */
export function widthOf(nested: unknown): number {
  const first = isList(nested) ? nested[0] : undefined;
  return isList(first) ? Math.max(first.length, 1) : 1;
}

/** The indices of the `amount` largest values, the largest first. */
export function indicesOfLargest(values: Float64Array, amount: number): number[] {
  const best: number[] = [];
  for (let i = 0; i < values.length; i++) {
    let place = best.length;
    while (place > 0 && values[i] > values[best[place - 1]]) place--;
    if (place === amount) continue;
    best.splice(place, 0, i);
    if (best.length > amount) best.pop();
  }
  return best;
}

/** The first place in `ascending` that holds at least `target`, or else the last place. */
export function firstAtLeast(ascending: ArrayLike<number>, target: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle] < target) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** One column of a row-major matrix, copied out. */
export function columnOf(values: ArrayLike<number>, index: number, width: number): Float64Array {
  const column = new Float64Array(values.length / width);
  for (let i = 0; i < column.length; i++) column[i] = values[i * width + index];
  return column;
}

/** The different values, in ascending order. */
export function distinct(values: Float64Array): Float64Array {
  const sorted = values.slice().sort();
  let size = 0;
  for (let i = 0; i < sorted.length; i++) {
    if (size === 0 || sorted[i] !== sorted[size - 1]) sorted[size++] = sorted[i];
  }
  return sorted.slice(0, size);
}
