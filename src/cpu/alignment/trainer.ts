import {
  type CellIndex,
  type Evidence,
  LEAST_PROBABILITY,
  type Trainer,
  type Update,
} from '../../core/alignment.js';
import type { Task } from '../../core/task.js';
import type { Batch } from '../../data/corpus.js';
import { PairScores } from './pair-scores.js';

/** Each entry's probability, and beside it its count: one cache miss then fetches both. */
interface CountedTable extends CellIndex {
  readonly values: Float64Array;
  readonly shift: 1;
}

const ENTRIES_PER_TURN = 2 ** 18;

/** exp(ψ(x)), by ψ(x) = ψ(x + 1) − 1/x and then the asymptotic series. */
function expDigamma(value: number): number {
  let x = value;
  let sum = 0;
  for (; x < 8; x++) sum -= 1 / x;
  const r = 1 / (x * x);
  return x * Math.exp(sum - 0.5 / x - r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r / 240))));
}

function normalizeRow(values: Float64Array, start: number, end: number, alpha: number): void {
  let total = alpha * (end - start);
  for (let entry = start; entry < end; entry++) total += values[2 * entry + 1];
  const divisor = Math.max(alpha > 0 && total > 0 ? expDigamma(total) : total, 1e-300);
  // exp ψ(x) < exp(−1/x) here, so most counts are known to give the least probability.
  const negligible =
    alpha > 0 ? Math.min(-1 / Math.log(LEAST_PROBABILITY * Math.min(divisor, 1)), 0.4) - alpha : -1;
  for (let entry = start; entry < end; entry++) {
    const count = values[2 * entry + 1];
    const smoothed = alpha > 0 && count > negligible ? expDigamma(count + alpha) : 0;
    const probability = (alpha > 0 ? smoothed : count) / divisor;
    values[2 * entry] = Math.max(probability, LEAST_PROBABILITY);
    values[2 * entry + 1] = 0;
  }
}

function addCounts({ entryOf, values }: CountedTable, scores: PairScores, firstCell: number): void {
  const { cells, sums: shares, m, rows } = scores;
  for (let row = 0; row < rows * m; row += m) {
    for (let j = 0; j < m; j++) {
      const cell = (row + j) | 0;
      values[(entryOf[(firstCell + cell) | 0] << 1) | 1] += cells[cell] * shares[j];
    }
  }
}

function expect(
  batch: Batch,
  tables: readonly CountedTable[],
  update: Update,
  evidence: Evidence,
): void {
  const scores = new PairScores(batch, tables, update.diagonal);
  for (let pair = 0; pair < batch.pairs; pair++) {
    const firstCell = batch.firstCell + batch.cellStarts[pair];
    const weight = batch.weights[pair];
    scores.load(pair, firstCell);
    scores.addEvidence(evidence, weight);
    for (let j = 0; j < scores.m; j++) scores.sums[j] = weight / scores.sums[j];
    for (const table of tables) addCounts(table, scores, firstCell);
  }
}

/** EM for word alignment in float64. The kernels are tested against it. */
export class CpuTrainer implements Trainer {
  private readonly counted: CountedTable[];

  constructor(
    private readonly batches: readonly Batch[],
    indices: readonly CellIndex[],
    private readonly task: Task,
  ) {
    this.counted = indices.map(({ entryOf, rowStarts }) => {
      const values = new Float64Array(2 * rowStarts[rowStarts.length - 1]);
      for (let at = 0; at < values.length; at += 2) values[at] = 1;
      return { entryOf, rowStarts, values, shift: 1 };
    });
  }

  async update(update: Update): Promise<Evidence> {
    const tables = this.counted.slice(0, update.tables);
    const evidence = { logLikelihood: 0, slope: 0, curvature: 0 };
    for (const batch of this.batches) {
      await this.task.checkpoint();
      expect(batch, tables, update, evidence);
    }
    for (const { rowStarts, values } of tables) {
      for (let row = 0, nextTurn = 0; row < rowStarts.length - 1; row++) {
        if (rowStarts[row] >= nextTurn) {
          await this.task.checkpoint();
          nextTurn = rowStarts[row] + ENTRIES_PER_TURN;
        }
        normalizeRow(values, rowStarts[row], rowStarts[row + 1], update.alpha);
      }
    }
    return evidence;
  }

  async tables(): Promise<Float32Array[]> {
    return this.counted.map(({ values }) => {
      const probabilities = new Float32Array(values.length / 2);
      for (let entry = 0; entry < probabilities.length; entry++)
        probabilities[entry] = values[2 * entry];
      return probabilities;
    });
  }
}
