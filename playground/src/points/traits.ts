import { figure, percent } from '../page/format.js';
import type { Category, Level } from './dataset.js';
import { meansOf, momentsOf } from './moments.js';
import type { Task } from './task.js';

/** One way in which a cluster differs from all the rows. */
export interface Trait {
  readonly name: string;
  /** Its mean or its share, in the cluster and in all the rows. */
  readonly own: string;
  readonly overall: string;
  /** The difference of those, in standard deviations of all the rows. */
  readonly distance: number;
}

const MOST_TRAITS = 4;

/** A smaller distance sets nothing apart. */
const LEAST_DISTANCE = 0.2;

/** Enough digits to show a tenth of a standard deviation. */
function written(value: number, deviation: number): string {
  const digits = Math.ceil(Math.log10(Math.abs(value) / deviation)) + 2;
  return figure(value, Math.min(Math.max(digits || 0, 3), 15));
}

function sharesOf(levels: Category['levels']): Map<Level, number> {
  const filled = levels.filter((level) => level !== null);
  const counts = new Map<Level, number>();
  for (const level of filled) counts.set(level, (counts.get(level) ?? 0) + 1);
  return new Map([...counts].map(([level, count]) => [level, count / filled.length]));
}

/** Gives the strongest traits of any group of the task's rows. */
export function traitFinder(
  names: readonly string[],
  { rows, categories }: Task,
): (members: readonly number[]) => Trait[] {
  const { means, deviations } = momentsOf(rows, names.length);
  const overallShares = categories.map(({ levels }) => sharesOf(levels));

  const numeric = (members: readonly number[]): Trait[] =>
    meansOf(
      members.map((i) => rows[i]),
      names.length,
    )
      .map((mean, d) => ({ mean, d, distance: (mean - means[d]) / deviations[d] }))
      .filter(({ distance }) => Number.isFinite(distance))
      .map(({ mean, d, distance }) => ({
        name: names[d],
        own: written(mean, deviations[d]),
        overall: written(means[d], deviations[d]),
        distance,
      }));

  // A level is a column of 0 and 1. Each category gives the one that the cluster has most too many of.
  const categorical = (members: readonly number[]): Trait[] =>
    categories.flatMap(({ name, levels }, c) =>
      [...sharesOf(members.map((i) => levels[i]))]
        .map(([level, share]) => {
          const overall = overallShares[c].get(level) as number;
          const distance = (share - overall) / Math.sqrt(overall * (1 - overall)) || 0;
          return {
            name: `${name}: ${level}`,
            own: percent(share),
            overall: percent(overall),
            distance,
          };
        })
        .sort((a, b) => b.distance - a.distance)
        .slice(0, 1),
    );

  return (members) =>
    [...numeric(members), ...categorical(members)]
      .filter(({ distance }) => Math.abs(distance) >= LEAST_DISTANCE)
      .sort((a, b) => Math.abs(b.distance) - Math.abs(a.distance))
      .slice(0, MOST_TRAITS);
}
