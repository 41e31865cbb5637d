/**
 * The smallest value at which the cumulative weight reaches `rank`, by quickselect.
 * It overwrites both arrays.
 */
export function weightedSelect(values: Float64Array, weights: Float64Array, rank: number): number {
  let size = values.length;
  let remaining = rank;
  for (;;) {
    const pivot = values[size >>> 1];
    let below = 0;
    let equal = 0;
    for (let i = 0; i < size; i++) {
      // Multiplying by the comparisons avoids branches that no processor could predict.
      below += weights[i] * Number(values[i] < pivot);
      equal += weights[i] * Number(values[i] === pivot);
    }
    if (below < remaining && remaining <= below + equal) return pivot;
    const side = remaining <= below ? -1 : 1;
    if (side > 0) remaining -= below + equal;
    let kept = 0;
    for (let i = 0; i < size; i++) {
      const value = values[i];
      values[kept] = value;
      weights[kept] = weights[i];
      kept += Number(side * (value - pivot) > 0);
    }
    if (kept === 0) return pivot;
    size = kept;
  }
}
