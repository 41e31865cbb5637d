import { largest, range, rowOf, total } from '../../core/arrays.js';
import type { Warning } from '../../core/types.js';
import type { Summary } from '../../data/table.js';
import { spreadsOf } from './collapse.js';
import { type Mixture, variancesOf } from './mixture.js';
import { withBareCollapse } from './update.js';

/** Gaps hand their `regCovar` on to the next iteration, so a flat column with gaps gathers more of it. */
export function flatVariance(regCovar: number, { observed, totalWeight }: Summary): number {
  return observed
    ? 2 * regCovar * largest(observed.map((weight) => totalWeight / (weight || totalWeight)))
    : regCovar;
}

export function singularComponents(mixture: Mixture, regCovar: number, summary: Summary): number[] {
  const { variance } = summary;
  const varying = range(mixture.columns).filter((d) => variance[d] > 0);
  if (varying.length === 0) return mixture.categories ? [] : range(mixture.count);
  const bare = withBareCollapse(mixture, regCovar, summary);
  const spreads = spreadsOf(bare, flatVariance(regCovar, summary), variance);
  return range(mixture.count).filter((m) => varying.some((d) => spreads[m].isFlat[d]));
}

function duplicatedComponents(mixture: Mixture): number[] {
  const { count, means, categories = [] } = mixture;
  const tables = [means, variancesOf(mixture), ...categories.map((one) => one.probabilities)];
  const areAlike = (m: number, other: number): boolean =>
    tables.every((values) => {
      const size = values.length / count;
      return rowOf(values, m, size).every((value, d) => value === values[other * size + d]);
    });
  // Only components whose means have the same sum need comparing.
  const bySum = new Map<number, number[]>();
  return range(count).filter((m) => {
    const sum = total(rowOf(means, m, mixture.columns));
    const earlier = bySum.get(sum) ?? [];
    const isDuplicate = earlier.some((other) => areAlike(m, other));
    if (!isDuplicate) bySum.set(sum, [...earlier, m]);
    return isDuplicate;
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
