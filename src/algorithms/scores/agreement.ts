import { total } from '../../core/arrays.js';
import { count, InputError } from '../../core/errors.js';
import { type Labels, membersOf, readLabels } from './labels.js';

/** How many rows each cluster of two labellings has, and each pair of clusters that shares any. */
type Contingency = Record<'ofA' | 'ofB' | 'ofBoth', number[]>;

function contingency(a: Labels, b: Labels, owner: string): Contingency {
  const [first, second] = [readLabels(a, owner, 'a'), readLabels(b, owner, 'b')];
  if (a.length !== b.length) {
    throw new InputError(
      `${owner}: a has ${count(a.length, 'label')}, but b has ${b.length}. Label the same rows.`,
    );
  }
  const sizes: Contingency = { ofA: [], ofB: new Array<number>(second.count).fill(0), ofBoth: [] };
  for (const rows of membersOf(first)) {
    const shared = new Map<number, number>();
    for (const row of rows) {
      const label = second.labels[row];
      shared.set(label, (shared.get(label) ?? 0) + 1);
      sizes.ofB[label]++;
    }
    sizes.ofA.push(rows.length);
    shared.forEach((size) => {
      sizes.ofBoth.push(size);
    });
  }
  return sizes;
}

function pairsWithin(sizes: number[]): number {
  return total(sizes.map((size) => (size * (size - 1)) / 2));
}

/**
 * How far two labellings agree on which rows belong together: 1 if wholly, and about 0 by chance.
 * Hubert and Arabie, "Comparing partitions" (1985).
 */
export function adjustedRandScore(a: Labels, b: Labels): number {
  const { ofA, ofB, ofBoth } = contingency(a, b, 'adjustedRandScore');
  const [inA, inB, inBoth, all] = [ofA, ofB, ofBoth, [a.length]].map(pairsWithin);
  if (inA === inBoth && inB === inBoth) return 1;
  const byChance = inA * (inB / all);
  return (inBoth - byChance) / ((inA + inB) / 2 - byChance);
}

function entropy(sizes: number[]): number {
  const rows = total(sizes);
  return total(sizes.map((size) => (size / rows) * Math.log(rows / size)));
}

/** The information that two labellings share, over the mean of their entropies: from 0 to 1. */
export function normalizedMutualInfoScore(a: Labels, b: Labels): number {
  const { ofA, ofB, ofBoth } = contingency(a, b, 'normalizedMutualInfoScore');
  const apart = entropy(ofA) + entropy(ofB);
  return apart === 0 ? 1 : Math.max((apart - entropy(ofBoth)) / (apart / 2), 0);
}
