import { flatten, toRows } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import type { Metric } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import { symmetric, whiteningFactor } from '../../core/triangular.js';
import type { Sphere } from '../../data/sphere.js';
import type { Rows } from '../../sources/rows.js';
import { centersOf } from './distances.js';
import { hostDivisionPass } from './division-pass.js';

type MetricName = 'euclidean' | 'diagonal' | 'mahalanobis' | 'manhattan' | Sphere;

/** This runs on the host, since float32 sums could not tell which columns depend on others. */
async function covarianceOf(data: Rows): Promise<Float64Array> {
  const { columns, mean, variance, totalWeight } = data.summary;
  const job = { ...centersOf(mean, columns), anchors: mean, dense: true };
  const { scatter } = await data.sum(hostDivisionPass, job);
  return symmetric(columns, (a, b) =>
    a === b ? variance[a] : scatter[a * columns + b] / totalWeight,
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
