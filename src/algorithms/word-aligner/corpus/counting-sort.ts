/** Items sorted by a key. Those with key k are `order[starts[k]]` up to `order[starts[k + 1]]`. */
export interface SortedByKey {
  readonly order: Int32Array;
  readonly starts: Int32Array;
}

/** Sorts the items 0, 1, 2… by their `keys`, which are all below `keyCount`. The sort is stable. */
export function countingSort(keys: Int32Array, keyCount: number): SortedByKey {
  const starts = new Int32Array(keyCount + 1);
  for (let item = 0; item < keys.length; item++) starts[keys[item] + 1]++;
  for (let key = 1; key <= keyCount; key++) starts[key] += starts[key - 1];
  const next = starts.slice();
  const order = new Int32Array(keys.length);
  for (let item = 0; item < keys.length; item++) order[next[keys[item]]++] = item;
  return { order, starts };
}
