import { rowOf } from '../../core/arrays.js';
import type { Block, CenterSums, Centers } from '../../core/jobs.js';

/** Σp and Σp(x − centre) for each row p of the K×N `shares`, times the rows' weights. */
export function centerSums(
  block: Block,
  shares: Float64Array,
  { count, columns, centers }: Centers,
): CenterSums {
  const cluster = new ClusterRows(block);
  const sums = { weight: new Float64Array(count), deviation: new Float64Array(count * columns) };
  const unused = new Float64Array(columns);
  for (let k = 0; k < count; k++) {
    sums.weight[k] = cluster.select(rowOf(shares, k, block.rows), block.weights);
    cluster.sumMoments(rowOf(centers, k, columns), rowOf(sums.deviation, k, columns), unused);
  }
  return sums;
}

/** The rows of a block that count towards one cluster, and their sums about an anchor. */
export class ClusterRows {
  private size = 0;
  /** Where each member's row begins, and its weighted share p. */
  private readonly starts: Int32Array;
  private readonly shares: Float64Array;

  constructor(private readonly block: Block) {
    this.starts = new Int32Array(block.rows);
    this.shares = new Float64Array(block.rows);
  }

  /** Takes the rows whose p = share · scale is not 0. Returns Σp. */
  select(rowShares: Float64Array, scales: Float64Array): number {
    const { starts, shares } = this;
    const { rows, columns } = this.block;
    let size = 0;
    let weight = 0;
    for (let i = 0; i < rows; i++) {
      const p = rowShares[i] * scales[i];
      if (p === 0) continue;
      starts[size] = i * columns;
      shares[size++] = p;
      weight += p;
    }
    this.size = size;
    return weight;
  }

  /**
   * Writes Σpδ and Σpδ², the latter as a list or as a matrix's diagonal, four columns at a time. Past
   * the last column, the spare lanes repeat it.
   */
  sumMoments(anchor: Float64Array, deviation: Float64Array, squares: Float64Array): void {
    const { size, starts, shares } = this;
    const { columns, values } = this.block;
    const stride = squares.length > columns ? columns + 1 : 1;
    for (let a = 0; a < columns; a += 4) {
      const b = Math.min(a + 1, columns - 1);
      const c = Math.min(a + 2, columns - 1);
      const d = Math.min(a + 3, columns - 1);
      const anchorA = anchor[a];
      const anchorB = anchor[b];
      const anchorC = anchor[c];
      const anchorD = anchor[d];
      let sumA = 0;
      let sumB = 0;
      let sumC = 0;
      let sumD = 0;
      let squareA = 0;
      let squareB = 0;
      let squareC = 0;
      let squareD = 0;
      for (let n = 0; n < size; n++) {
        const row = starts[n];
        const p = shares[n];
        const gapA = values[(row + a) | 0] - anchorA;
        sumA += p * gapA;
        squareA += p * gapA * gapA;
        const gapB = values[(row + b) | 0] - anchorB;
        sumB += p * gapB;
        squareB += p * gapB * gapB;
        const gapC = values[(row + c) | 0] - anchorC;
        sumC += p * gapC;
        squareC += p * gapC * gapC;
        const gapD = values[(row + d) | 0] - anchorD;
        sumD += p * gapD;
        squareD += p * gapD * gapD;
      }
      deviation[a] = sumA;
      deviation[b] = sumB;
      deviation[c] = sumC;
      deviation[d] = sumD;
      squares[a * stride] = squareA;
      squares[b * stride] = squareB;
      squares[c * stride] = squareC;
      squares[d * stride] = squareD;
    }
  }

  /** Writes Σp·δ_a·δ_b for all a ≠ b to the D×D `scatter`, four values of b at a time. */
  sumProducts(anchor: Float64Array, scatter: Float64Array): void {
    const { size, starts, shares } = this;
    const { columns, values } = this.block;
    for (let a = 1; a < columns; a++) {
      for (let b0 = 0; b0 < a; b0 += 4) {
        const b1 = Math.min(b0 + 1, a - 1);
        const b2 = Math.min(b0 + 2, a - 1);
        const b3 = Math.min(b0 + 3, a - 1);
        const anchorA = anchor[a];
        const anchor0 = anchor[b0];
        const anchor1 = anchor[b1];
        const anchor2 = anchor[b2];
        const anchor3 = anchor[b3];
        let sum0 = 0;
        let sum1 = 0;
        let sum2 = 0;
        let sum3 = 0;
        for (let n = 0; n < size; n++) {
          const row = starts[n];
          const weighted = shares[n] * (values[(row + a) | 0] - anchorA);
          sum0 += weighted * (values[(row + b0) | 0] - anchor0);
          sum1 += weighted * (values[(row + b1) | 0] - anchor1);
          sum2 += weighted * (values[(row + b2) | 0] - anchor2);
          sum3 += weighted * (values[(row + b3) | 0] - anchor3);
        }
        scatter[a * columns + b0] = scatter[b0 * columns + a] = sum0;
        scatter[a * columns + b1] = scatter[b1 * columns + a] = sum1;
        scatter[a * columns + b2] = scatter[b2 * columns + a] = sum2;
        scatter[a * columns + b3] = scatter[b3 * columns + a] = sum3;
      }
    }
  }
}
