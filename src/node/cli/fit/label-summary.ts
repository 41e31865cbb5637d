import { total } from '../../../core/arrays.js';
import { Random } from '../../../core/random.js';
import { withProgress } from '../../files/terminal.js';
import type { Predictor } from '../predictor.js';
import { numericOf, type TrainingData } from './training-data.js';

/** A larger sample would only make a plot slow to open. */
const SAMPLE_ROWS = 3000;

export interface LabelledRow {
  readonly label: number;
  /** Those of the numeric columns, in the file's units. */
  readonly values: number[];
}

export interface LabelSummary {
  /** Each cluster's share of the total weight. Rows in no cluster make up the rest. */
  readonly shares: number[];
  readonly sample: LabelledRow[];
}

/** Counts each cluster's rows, and draws a random sample of the rows, unless workers hold them. */
export async function summarizeLabels(
  training: TrainingData,
  predictor: Predictor,
): Promise<LabelSummary | undefined> {
  const { chunks, rows, sampleWeight } = training;
  if (!chunks) return undefined;
  const weights = predictor.centers.map(() => 0);
  const sample: LabelledRow[] = [];
  const random = new Random(0);
  let [first, whole] = [0, 0];
  const count = async (): Promise<void> => {
    for await (const { data, columns } of chunks()) {
      const labels = await predictor.label({ data, columns }, first);
      labels.forEach((label, row) => {
        const weight = sampleWeight?.[first + row] ?? 1;
        whole += weight;
        if (label >= 0) weights[label] += weight;
        if (random.uniform() * rows >= SAMPLE_ROWS) return;
        const values = Array.from(data.subarray(row * columns, (row + 1) * columns));
        sample.push({ label, values: numericOf(values, training) });
      });
      first += labels.length;
    }
  };
  await withProgress(() => ({ fraction: first / rows, text: 'Counting' }), count);
  return { shares: weights.map((weight) => weight / whole), sample };
}

/** Of the cells that are not missing. */
export function varianceOf(cells: readonly number[]): number {
  const values = cells
    .filter((cell) => !Number.isNaN(cell))
    .map((value, _, [first]) => value - first);
  const mean = total(values) / values.length;
  return total(values.map((value) => (value - mean) ** 2)) / values.length || 0;
}

/** Each numeric column's variance in the file's units, from a sample of the rows, unless workers hold them. */
export async function columnVariances(
  training: TrainingData,
  { model }: Predictor,
): Promise<number[] | undefined> {
  const { chunks, rows } = training;
  if (model.scaling) return model.scaling.scale.map((scale) => scale ** 2);
  if (!chunks) return undefined;
  const sample: number[][] = [];
  const random = new Random(0);
  for await (const { data, columns } of chunks()) {
    for (let at = 0; at < data.length; at += columns) {
      if (random.uniform() * rows < SAMPLE_ROWS) sample.push([...data.subarray(at, at + columns)]);
    }
  }
  const variances = training.columns.map((_, d) => varianceOf(sample.map((row) => row[d])));
  return numericOf(variances, training);
}
