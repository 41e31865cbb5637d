import { range, total } from '../core/arrays.js';
import { count, InputError } from '../core/errors.js';
import { codeOf, type Level } from '../core/levels.js';
import type { Task } from '../core/task.js';
import type { Warning } from '../core/types.js';
import { badValue, type Category, type Grid, inSlices } from './grid.js';

// A fit sees a table's numeric columns, and after them one column of 0 and 1 for each level.

/** Told of a cell that has none of its column's levels. */
export type OnUnseen = (category: Category, code: number) => void;

export function levelCount(categories: readonly Category[] = []): number {
  return total(categories.map(({ levels }) => levels.length));
}

/** Those of a table's `columns` that are not categorical. */
export function numericColumns(columns: number, categories: readonly Category[] = []): number[] {
  return range(columns).filter((d) => categories.every(({ column }) => column !== d));
}

/** The columns that the option `categorical` means, in ascending order. */
export function categoricalColumns(
  categorical: readonly (string | number)[],
  names: readonly string[] | undefined,
  columns: number = names?.length ?? Infinity,
): number[] {
  const found = categorical.map((given) => {
    const column = typeof given === 'number' ? given : (names?.indexOf(given) ?? -1);
    if (column >= 0 && column < columns) return column;
    const remedy =
      typeof given === 'number'
        ? `the data has ${count(columns, 'column')}. Count them from 0`
        : `no column has that name. ${names ? 'Add it to columns' : 'Give its index, or name all in columns'}`;
    throw new InputError(`categorical has ${JSON.stringify(given)}, but ${remedy}.`);
  });
  return Array.from(new Set(found)).sort((a, b) => a - b);
}

/** Numbers in their order, and then the rest in the order of their text. */
export function compareLevels(a: Level, b: Level): number {
  const [x, y] = [a, b].map((level) => (typeof level === 'number' ? level : Infinity));
  return x - y || Number(String(a) > String(b)) - Number(String(a) < String(b));
}

/** Writes the row of `columns` cells at `from` to `target` at `to`, which must hold zeros. */
export type Encoder = (
  cells: ArrayLike<number>,
  from: number,
  target: Float64Array | number[],
  to: number,
) => void;

/** A missing or unseen level sets none of its column's ones. */
export function encoderOf(
  columns: number,
  categories: readonly Category[],
  onOther: OnUnseen,
): Encoder {
  const numeric = numericColumns(columns, categories);
  let place = numeric.length;
  const places = categories.map(
    ({ levels }) => new Map(levels.map((level) => [codeOf(level), place++])),
  );
  return (cells, from, target, to) => {
    for (let d = 0; d < numeric.length; d++) target[to + d] = cells[from + numeric[d]];
    for (let c = 0; c < places.length; c++) {
      const code = cells[from + categories[c].column];
      const own = places[c].get(code);
      if (own === undefined) onOther(categories[c], code);
      else target[to + own] = 1;
    }
  };
}

export async function oneHot(
  grid: Grid,
  categories: readonly Category[],
  task: Task,
  onUnseen?: OnUnseen,
): Promise<Grid> {
  const { rows, allowsGaps } = grid;
  const columns = grid.columns - categories.length + levelCount(categories);
  const values = new Float64Array(rows * columns);
  let row = 0;
  const encode = encoderOf(grid.columns, categories, (category, code) => {
    // The model refuses rows that are too short, with a message of its own.
    if (category.column >= grid.columns) return;
    if (!Number.isNaN(code)) onUnseen?.(category, code);
    else if (!allowsGaps) throw badValue(row, category.column, code);
  });
  await inSlices({ rows, columns }, task, (_, end) => {
    for (; row < end; row++) encode(grid.values, row * grid.columns, values, row * columns);
  });
  return { rows, columns, values };
}

export function unseenWarning({ name }: Category, level: Level): Warning {
  const message =
    `Column ${JSON.stringify(name)} has a level that the fit never saw, ${JSON.stringify(level)}. ` +
    'Such cells count as missing.';
  return { code: 'skipped', message };
}
