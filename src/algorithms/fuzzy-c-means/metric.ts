import { flatten, toRows } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Metric, Statistics } from '../../core/passes.js';
import { symmetric, whiteningFactor } from '../../core/triangular.js';
import { Members } from '../../cpu/plain/members.js';
import { inSlices } from '../../data/grid.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import type { Rows } from '../../sources/rows.js';
import type { FuzzySettings } from './options.js';

type MetricName = FuzzySettings['metric'];

/** On the host, once: float32 sums could not tell which columns depend on others. */
export async function productsAbout(
  { table, task }: MemoryRows,
  mean: Float64Array,
): Promise<Statistics<'products'>> {
  const { columns } = table;
  const sums = new Float64Array(columns * columns);
  const part = sums.slice();
  await inSlices(table, task, (first, end) => {
    const values = new Float64Array(table.values.subarray(first * columns, end * columns));
    const weights = table.weights.subarray(first, end);
    const members = new Members({ rows: end - first, columns, values, weights });
    members.select(new Float64Array(end - first).fill(1), weights);
    members.sumProducts(mean, part);
    for (let at = 0; at < sums.length; at++) sums[at] += part[at];
  });
  return { products: sums };
}

async function covarianceOf(data: Rows): Promise<Float64Array> {
  const { columns, mean, variance, totalWeight } = data.summary;
  const { products } = await data.sum(productsAbout, mean);
  return symmetric(columns, (a, b) =>
    a === b ? variance[a] : products[a * columns + b] / totalWeight,
  );
}

/** A constant column, or one that depends on others, adds nothing to a standardised distance. */
export async function learnMetric(name: MetricName, data: Rows): Promise<Metric> {
  const { columns, mean, variance } = data.summary;
  if (name === 'diagonal')
    return { scales: variance.map((value) => (value > 0 ? value ** -0.5 : 0)) };
  if (name !== 'mahalanobis') return { manhattan: name === 'manhattan' };
  return {
    whitening: { factor: whiteningFactor(await covarianceOf(data), columns), origin: mean },
  };
}

/** What must be saved of a metric: its scales as one row, or its factor's rows and then its origin. */
export function metricRows({ scales, whitening }: Metric): number[][] {
  if (!whitening) return scales ? [Array.from(scales)] : [];
  return [...toRows(whitening.factor, whitening.origin.length), Array.from(whitening.origin)];
}

export function readMetric(name: MetricName, rows: unknown[], columns: number): Metric {
  if (name === 'diagonal') return { scales: flatten(rows, [1, columns], 'metric', LIMITS.square) };
  if (name === 'mahalanobis') {
    const values = flatten(rows, [columns + 1, columns], 'metric', LIMITS.square);
    return { whitening: { factor: values.slice(0, -columns), origin: values.slice(-columns) } };
  }
  if (rows.length > 0) throw new InputError(`The ${name} metric has no parameters.`);
  return { manhattan: name === 'manhattan' };
}
