import type { Task } from '../../../core/task.js';
import type { CellIndex } from '../corpus/position-index.js';
import { eachRow, type TableColumns } from '../corpus/word-pairs.js';
import { type CellLookup, LEAST_PROBABILITY } from './types.js';

/** exp(ψ(x)), by ψ(x) = ψ(x + 1) − 1/x and then the asymptotic series. */
function expDigamma(value: number): number {
  let x = value;
  let sum = 0;
  for (; x < 8; x++) sum -= 1 / x;
  const r = 1 / (x * x);
  return x * Math.exp(sum - 0.5 / x - r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r / 240))));
}

const bounded = (probability: number): number =>
  Math.min(Math.max(probability, LEAST_PROBABILITY), 1);

/**
 * A table that stores each entry's probability in each direction next to its expected count, so
 * that one cache miss fetches them all.
 */
export class CountedTable {
  /** Each direction reads the table through its own lookup. */
  readonly lookups: CellLookup[] = [];
  private readonly values: Float64Array;
  private readonly stride: number;
  private prior?: Float32Array;

  /**
   * With `columns`, the opposite direction shares the table, and its probabilities sum to 1 in each
   * column.
   */
  constructor(
    private readonly index: CellIndex,
    allocate: (bytes: number) => ArrayBufferLike,
    private readonly columns?: TableColumns,
  ) {
    const { entryOf, rowStarts } = index;
    const stride = (this.stride = columns ? 3 : 2);
    this.values = new Float64Array(allocate(8 * stride * rowStarts[rowStarts.length - 1])).fill(1);
    this.clearCounts();
    for (let direction = 0; direction < stride - 1; direction++)
      this.lookups.push({ entryOf, values: this.values.subarray(direction), stride });
  }

  /**
   * The M-step turns counts into probabilities. The first `skipped` entries of a row or a column
   * belong to the other direction's empty word, and are left out of its total.
   */
  async normalize(alpha: number, skipped: number, task: Task): Promise<void> {
    const { rowStarts } = this.index;
    await eachRow(rowStarts, task, (_, start, end) =>
      this.normalizeRow(start + skipped, end, alpha),
    );
    if (this.columns) this.normalizeColumns(this.columns, rowStarts[skipped]);
    this.clearCounts();
  }

  /** Copies out each direction's probabilities. */
  probabilities(): Float32Array[] {
    return this.lookups.map((_, direction) => this.read(direction));
  }

  /** Copies out the counts, and starts them anew. */
  takeCounts(): Float32Array {
    const counts = this.read(this.stride - 1);
    this.clearCounts();
    return counts;
  }

  write(probabilities: readonly Float32Array[]): void {
    probabilities.forEach((given, direction) => this.set(direction, given));
  }

  setPrior(counts: Float32Array): void {
    this.prior = counts;
    this.clearCounts();
  }

  private read(offset: number): Float32Array {
    const { values, stride } = this;
    const copy = new Float32Array(values.length / stride);
    for (let entry = 0; entry < copy.length; entry++) copy[entry] = values[stride * entry + offset];
    return copy;
  }

  private set(offset: number, given?: Float32Array): void {
    const { values, stride } = this;
    for (let entry = 0, at = offset; at < values.length; entry++, at += stride)
      values[at] = given ? given[entry] : 0;
  }

  private clearCounts(): void {
    this.set(this.stride - 1, this.prior);
  }

  private normalizeRow(start: number, end: number, alpha: number): void {
    const { values, stride } = this;
    let total = alpha * (end - start);
    for (let entry = start; entry < end; entry++) total += values[stride * entry + stride - 1];
    const divisor = Math.max(alpha > 0 && total > 0 ? expDigamma(total) : total, 1e-300);
    // For small x, exp ψ(x) < exp(−1/x). A count below this bound is therefore sure to give the least
    // probability, which spares most entries the digamma function.
    const negligible =
      alpha > 0
        ? Math.min(-1 / Math.log(LEAST_PROBABILITY * Math.min(divisor, 1)), 0.4) - alpha
        : -1;
    for (let entry = start; entry < end; entry++) {
      const count = values[stride * entry + stride - 1];
      const smoothed = alpha > 0 && count > negligible ? expDigamma(count + alpha) : 0;
      values[stride * entry] = bounded((alpha > 0 ? smoothed : count) / divisor);
    }
  }

  /** Only the HMM shares a table, and it has no variational Bayes. */
  private normalizeColumns({ count, columnOf }: TableColumns, first: number): void {
    const { values, stride } = this;
    const [opposite, counted] = [1, 2];
    const totals = new Float64Array(count).fill(1e-300);
    for (let entry = first; entry < columnOf.length; entry++)
      totals[columnOf[entry]] += values[stride * entry + counted];
    for (let entry = 0; entry < columnOf.length; entry++)
      values[stride * entry + opposite] = bounded(
        values[stride * entry + counted] / totals[columnOf[entry]],
      );
  }
}
