import type { Thread } from '../../../core/kernel.js';

/** Each count over its row's total, or with `alpha` above 0, exp(ψ(count + α) − ψ(Σ(count + α))). */
export function normalizeCounts(
  this: Thread<'page'>,
  counts: number[][],
  totals: number[],
  rowStarts: number[][],
  rowOf: number[][],
  alpha: number,
  least: number,
): number {
  const PAGE = 0;
  const OFFSET = 1;
  const row = rowOf[this.thread.y][this.thread.x];
  const pages = rowStarts[row + 1][PAGE] - rowStarts[row][PAGE];
  const length = pages * this.constants.page + rowStarts[row + 1][OFFSET] - rowStarts[row][OFFSET];
  const count = counts[this.thread.y][this.thread.x] + alpha;
  const total = Math.max(totals[row] + alpha * length, 1e-30);
  if (alpha === 0) return Math.max(Math.min(count / total, 1), least);
  // ψ(x) = ψ(x + 6) − Σ 1/(x + i), and from 6 on, exp ψ(x) ≈ x·exp(−1/2x − 1/12x² + 1/120x⁴).
  let exponent = 0;
  for (let i = 0; i < 6; i++) exponent += 1 / (total + i) - 1 / (count + i);
  const a = 1 / (count + 6);
  const b = 1 / (total + 6);
  exponent += b * (0.5 + b * (1 / 12 - (b * b) / 120)) - a * (0.5 + a * (1 / 12 - (a * a) / 120));
  return Math.max((b / a) * Math.exp(Math.min(exponent, 80)), least);
}
