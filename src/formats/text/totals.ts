import type { FlatRows } from '../rows.js';

/** A printed total may be the sum of figures that were rounded after it. */
const TOLERANCE = 0.005;

/** Keeps the sums of the columns, to tell a last row of totals that has no such label. */
export class Totals {
  private readonly sums: Float64Array;
  /** How many values other than 0 each sum has. */
  private readonly terms: Float64Array;
  private last: ArrayLike<number> = [];

  constructor(columns: number) {
    this.sums = new Float64Array(columns);
    this.terms = new Float64Array(columns);
  }

  add({ data, columns }: FlatRows): void {
    for (let d = 0; d < columns; d++) {
      let sum = 0;
      let terms = 0;
      for (let at = d; at < data.length; at += columns) {
        if (!data[at]) continue;
        sum += data[at];
        terms++;
      }
      this.sums[d] += sum;
      this.terms[d] += terms;
    }
    this.last = data.slice(-columns);
  }

  /** Half of the columns must agree, since a table's rates and years are not summed. */
  get isLastRowSum(): boolean {
    const { sums, terms, last } = this;
    const isSum = (d: number): boolean =>
      terms[d] > 2 && Math.abs(sums[d] - 2 * last[d]) < TOLERANCE * Math.abs(last[d]);
    const summed = [...sums.keys()].filter(isSum);
    // That 3 follows 1 and 2 in one column is no evidence.
    return 2 * summed.length >= sums.length && (summed.length > 1 || terms[summed[0]] > 3);
  }
}
