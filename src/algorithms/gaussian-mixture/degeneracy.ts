import { range, rowOf } from '../../core/arrays.js';
import { cholesky, symmetric } from '../../core/triangular.js';
import type { Warning } from '../../core/types.js';
import type { Summary } from '../../data/table.js';
import { type Mixture, matricesOf, variancesOf } from './mixture.js';

/** A variance within this share of `regCovar` has nothing of its own. */
const OWN_SHARE = 1e-4;

/** Nor has a direction with less than this share of its column's variance. */
const FLAT = 1e-10;

function singularComponents(mixture: Mixture, regCovar: number, summary: Summary): number[] {
  const { type, count, columns, covariances } = mixture;
  const varying = range(columns).filter((d) => summary.variance[d] > 0);
  if (varying.length === 0) return range(count);
  const lent = (d: number): number => regCovar * (1 + OWN_SHARE) + 1e-22 * summary.variance[d];
  if (type === 'diag' || type === 'spherical') {
    const variances = variancesOf(mixture);
    return range(count).filter((m) => varying.some((d) => variances[m * columns + d] <= lent(d)));
  }
  const singular = matricesOf(covariances, columns).map((matrix) => {
    const own = symmetric(varying.length, (i, j) => {
      const entry = matrix[varying[i] * columns + varying[j]];
      return i === j ? entry - lent(varying[i]) : entry;
    });
    return !cholesky(own, varying.length, FLAT);
  });
  return range(count).filter((m) => singular[m % singular.length]);
}

function duplicatedComponents(mixture: Mixture): number[] {
  const { count, columns, means } = mixture;
  const variances = variancesOf(mixture);
  const seen = new Set<string>();
  return range(count).filter((m) => {
    const key = [means, variances].map((values) => rowOf(values, m, columns).join()).join();
    return seen.has(key) || !seen.add(key);
  });
}

export function degeneracyWarnings(
  mixture: Mixture,
  regCovar: number,
  summary: Summary,
): Warning[] {
  const empty = range(mixture.count).filter(
    (m) => mixture.weights[m] * summary.weightedRows < 1e-12,
  );
  const findings: [number[], string][] = [
    [empty, 'no rows. Lower nComponents, or change the start'],
    [duplicatedComponents(mixture), 'the same parameters as another. Lower nComponents'],
    [
      singularComponents(mixture, regCovar, summary).filter((m) => empty.indexOf(m) < 0),
      'a covariance that is singular without regCovar: too few distinct rows, or columns that ' +
        'depend on each other. Lower nComponents, drop such columns, or raise regCovar',
    ],
  ];
  return findings
    .filter(([components]) => components.length > 0)
    .map(([components, problem]) => {
      const list = components.slice(0, 10).join(', ') + (components.length > 10 ? ', …' : '');
      const subject = components.length > 1 ? `Components ${list} have` : `Component ${list} has`;
      return { code: 'degenerate', message: `${subject} ${problem}.` };
    });
}
