export interface Moments {
  readonly means: number[];
  readonly deviations: number[];
}

/** Each column's mean over the cells that it has. It is NaN if there are none. */
export function meansOf(
  rows: readonly number[][],
  columns: number,
  of = (value: number, _d: number): number => value,
): number[] {
  const [sums, counts] = [new Float64Array(columns), new Float64Array(columns)];
  for (const row of rows) {
    for (let d = 0; d < columns; d++) {
      if (Number.isNaN(row[d])) continue;
      sums[d] += of(row[d], d);
      counts[d]++;
    }
  }
  return Array.from(sums, (sum, d) => sum / counts[d]);
}

export function momentsOf(rows: readonly number[][], columns: number): Moments {
  const means = meansOf(rows, columns);
  const variances = meansOf(rows, columns, (value, d) => (value - means[d]) ** 2);
  // The mean of a constant column is rounded, which must not pass for a spread.
  const deviations = variances
    .map(Math.sqrt)
    .map((deviation, d) => (deviation > 1e-12 * Math.abs(means[d]) ? deviation : 0));
  return { means, deviations };
}

export function dot(a: readonly number[], b: readonly number[]): number {
  let sum = 0;
  for (let d = 0; d < a.length; d++) sum += a[d] * b[d];
  return sum;
}
