import { isList } from '../../core/arrays.js';
import { describe, InputError } from '../../core/errors.js';

/** One cluster or class for each row. Only which of them are equal matters. */
export type Labels = ArrayLike<number | string | boolean | bigint>;

/** Labels as the numbers from 0 to `count` − 1. */
export interface Division {
  readonly count: number;
  readonly labels: ArrayLike<number>;
}

function isLabel(value: unknown): boolean {
  return /^(string|number|boolean|bigint)$/.test(typeof value) && !Number.isNaN(value);
}

/** Checks the argument that `owner` calls `name`, and numbers its labels as they first appear. */
export function readLabels(given: Labels, owner: string, name = 'labels'): Division {
  if (!isList(given)) {
    throw new InputError(
      `${owner}: ${name} is ${describe(given)}. Pass an array with one label for each row.`,
    );
  }
  const numbers = new Map<unknown, number>();
  const labels = new Int32Array(given.length);
  for (let row = 0; row < given.length; row++) {
    const label = given[row];
    if (!numbers.has(label)) {
      if (!isLabel(label)) {
        throw new InputError(
          `${owner}: ${name}[${row}] is ${describe(label)}. Give every row a number or a string.`,
        );
      }
      numbers.set(label, numbers.size);
    }
    labels[row] = numbers.get(label) as number;
  }
  return { count: numbers.size, labels };
}

/** The rows of each cluster. With `weights`, those of weight 0 are left out. */
export function membersOf({ count, labels }: Division, weights?: Float64Array): number[][] {
  const members = Array.from({ length: count }, (): number[] => []);
  for (let row = 0; row < labels.length; row++) {
    if (weights?.[row] !== 0) members[labels[row]].push(row);
  }
  return members;
}
