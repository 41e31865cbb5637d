import { Random } from '../../../core/random.js';
import { withProgress } from '../../files/terminal.js';
import type { Predictor } from '../predictor.js';
import { scalingOf } from '../scaling.js';
import type { TrainingData } from './training-data.js';

/** A larger sample would only make a plot slow to open. */
const SAMPLE_ROWS = 3000;

export interface LabelledRow {
  readonly label: number;
  /** The values are in the file's units. */
  readonly values: number[];
}

export interface LabelSummary {
  /** Each cluster's share of the total weight. Rows in no cluster make up the rest. */
  readonly shares: number[];
  readonly sample: LabelledRow[];
}

/** Counts each cluster's rows, and draws a random sample of the rows, unless workers hold them. */
export async function summarizeLabels(
  { chunks, rows, sampleWeight }: TrainingData,
  predictor: Predictor,
): Promise<LabelSummary | undefined> {
  if (!chunks) return undefined;
  const weights = predictor.centers.map(() => 0);
  const sample: LabelledRow[] = [];
  const random = new Random(0);
  let [first, total] = [0, 0];
  const count = async (): Promise<void> => {
    for await (const { data, columns } of chunks()) {
      const labels = await predictor.label({ data, columns }, first);
      labels.forEach((label, row) => {
        const weight = sampleWeight?.[first + row] ?? 1;
        total += weight;
        if (label >= 0) weights[label] += weight;
        if (random.uniform() * rows >= SAMPLE_ROWS) return;
        const values = Array.from(data.subarray(row * columns, (row + 1) * columns));
        sample.push({ label, values });
      });
      first += labels.length;
    }
  };
  await withProgress(() => ({ fraction: first / rows, text: 'Counting' }), count);
  return { shares: weights.map((weight) => weight / total), sample };
}

/** Each column's variance in the file's units, from a sample of the rows, unless workers hold them. */
export async function columnVariances(
  { chunks, rows }: TrainingData,
  { model }: Predictor,
): Promise<number[] | undefined> {
  if (model.scaling) return model.scaling.scale.map((scale) => scale ** 2);
  if (!chunks) return undefined;
  const sample: number[][] = [];
  const random = new Random(0);
  for await (const { data, columns } of chunks()) {
    for (let at = 0; at < data.length; at += columns) {
      if (random.uniform() * rows < SAMPLE_ROWS) sample.push([...data.subarray(at, at + columns)]);
    }
  }
  return (await scalingOf(sample)).scale.map((scale) => scale ** 2);
}
