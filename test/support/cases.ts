import { readdirSync, readFileSync } from 'node:fs';
import { expect } from 'chai';
import { expectClose } from './expect.js';

const FOLDER = new URL('../fixtures/cases/', import.meta.url);
const read = (name) => readFileSync(new URL(name, FOLDER), 'utf8');

export const CASES = readdirSync(FOLDER)
  .filter((name) => name.endsWith('.json'))
  .map((name) => {
    const content = JSON.parse(read(name));
    const lines = read(content.data).trim().split('\n').slice(1);
    return { ...content, name, rows: lines.map((line) => line.split(',').map(Number)) };
  });

export const withOptions = (reference, options) => ({
  ...reference,
  options: { ...reference.options, ...options },
});

function columnSpreads(rows) {
  const average = (values) => values.reduce((sum, value) => sum + value) / values.length;
  return rows[0].map((_, d) => {
    const mean = average(rows.map((row) => row[d]));
    return Math.sqrt(average(rows.map((row) => (row[d] - mean) ** 2))) || 1;
  });
}

/** Each covariance entry, over the product of its two standard deviations. */
function relativeCovariances(covariances, expected) {
  const relative = (matrix, own) =>
    matrix.map((row, i) => row.map((value, j) => value / Math.sqrt(own[i][i] * own[j][j])));
  if (Array.isArray(expected[0]?.[0]))
    return covariances.map((matrix, m) => relative(matrix, expected[m]));
  return relative(covariances, expected);
}

/** The clusters in the order of the expected ones, by which holds each one's first row. */
function renumbered(results, expected) {
  expect(results.centers).to.have.length(expected.centers.length);
  const order = expected.centers.map((_, k) => results.labels[expected.labels.indexOf(k)]);
  return {
    ...results,
    centers: order.map((k) => results.centers[k]),
    labels: results.labels.map((k) => order.indexOf(k)),
  };
}

/** Compares what `runCase` read with what the case expects. */
export function checkCase({ rows, options, expected }, results) {
  const float64 = ['cpu', 'reference'].includes(results.backend);
  const tolerance = (of64, of32) => (float64 ? of64 : of32);
  const spreads = columnSpreads(rows);
  const points = (got, want) => {
    const errors = got.map((point, k) => point.map((x, d) => (x - want[k][d]) / spreads[d]));
    expectClose(
      errors,
      want.map((point) => point.map(() => 0)),
      tolerance(1e-7, 1e-4),
    );
  };
  const climbs = options.kernel === 'gaussian';
  const offsets = (got, want) => got.map((point, k) => point.map((x, d) => x - want[k][d]));
  const total = (got, want) => expectClose(got, want, tolerance(1e-7, 1e-4));
  // scikit-learn's smallest variances are good to about 1e-5, which shows in its likelihoods.
  const likelihood = (got, want) => expectClose(got, want, tolerance(1e-6, 1e-4));
  const share = (got, want) => expectClose(got, want, tolerance(1e-7, 1e-3));
  const checks = {
    means: points,
    centers: climbs
      ? (got, want) =>
          expectClose(
            offsets(got, want)
              .flat()
              .map((x) => x / options.bandwidth),
            want.flat().fill(0),
            0.02,
          )
      : points,
    memberships: share,
    partitionCoefficient: share,
    objective: total,
    estimateBandwidth: (got, { value }) => expectClose(got, value, tolerance(1e-8, 2e-5), 0),
    weights: share,
    proba: share,
    score: likelihood,
    bic: likelihood,
    aic: likelihood,
    inertia: total,
    // Rounding the rows of a tight, distant cluster to float32 alone moves these by 2e-3.
    scoreSamples: (got, want) => expectClose(got, want, tolerance(1e-5, 5e-3)),
    covariances(got, want) {
      const allowed = tolerance(2e-5, 2e-3);
      if (/diag|spherical/.test(options.covarianceType)) expectClose(got, want, allowed, 0);
      else expectClose(relativeCovariances(got, want), relativeCovariances(want, want), allowed);
    },
    labels(got, want) {
      const wrong = want.filter((label, i) => got[i] !== label).length;
      expect(wrong, 'wrong labels').to.be.at.most(tolerance(0, Math.floor(want.length / 1000)));
    },
    minScore: (got, want) => expect(got).to.be.at.least(want),
  };
  const got = climbs ? renumbered(results, expected) : results;
  for (const [name, want] of Object.entries(expected)) checks[name](got[name], want);
}
