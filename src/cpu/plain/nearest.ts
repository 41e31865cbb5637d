/** Each row's nearest centre, the first of equals, and its distance. */
export interface NearestCenters {
  readonly labels: Float64Array;
  readonly entries: Float64Array;
}

/** From the distances to `count` centres. */
export function smallestOfRows(matrix: Float64Array, count: number): NearestCenters {
  const labels = new Float64Array(matrix.length / count);
  const entries = new Float64Array(labels.length);
  for (let i = 0, row = 0; i < labels.length; i++, row += count) {
    let label = 0;
    let least = matrix[row];
    for (let k = 1; k < count; k++) {
      if (matrix[row + k] < least) {
        least = matrix[row + k];
        label = k;
      }
    }
    labels[i] = label;
    entries[i] = least;
  }
  return { labels, entries };
}
