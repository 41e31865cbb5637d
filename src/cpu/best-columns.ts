export interface BestColumns {
  readonly labels: Float64Array;
  readonly entries: Float64Array;
}

/** Each row's largest entry (smallest, with `sign` −1) and its column: the first of equals. */
export function bestColumns(matrix: Float64Array, width: number, sign: 1 | -1): BestColumns {
  const labels = new Float64Array(matrix.length / width);
  const entries = new Float64Array(labels.length);
  for (let i = 0, row = 0; i < labels.length; i++, row += width) {
    let label = 0;
    let best = sign * matrix[row];
    for (let k = 1; k < width; k++) {
      const entry = sign * matrix[row + k];
      if (entry > best) {
        best = entry;
        label = k;
      }
    }
    labels[i] = label;
    entries[i] = sign * best;
  }
  return { labels, entries };
}
