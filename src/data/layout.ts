import { count, InputError } from '../core/errors.js';
import { levelCount, numericColumns } from './categories.js';
import type { Category } from './grid.js';
import type { Scaling } from './scaling.js';

/** The options that say how a fit reads its table. */
export interface TableSettings {
  readonly columns?: readonly string[];
  readonly standardize: boolean;
  readonly missing: 'error' | 'marginalize';
  /** Only a mixture has this. */
  readonly categorical?: readonly (string | number)[];
}

/** How a fit read its table. Later rows are read in the same way. */
export interface Layout {
  readonly names?: readonly string[];
  /** That of the numeric columns. */
  readonly scaling?: Scaling;
  readonly categories?: readonly Category[];
}

/** For a layout that no fit has made. */
export function checkLayout({ names, scaling, categories = [] }: Layout, columns: number): void {
  const fits = (list: readonly unknown[] | undefined, length: number): boolean =>
    !list || list.length === length;
  const numeric = columns - categories.length;
  if (fits(names, columns) && fits(scaling?.mean, numeric) && fits(scaling?.scale, numeric)) return;
  throw new InputError(
    `The model has ${count(columns, 'column')}, so its columns and scaling must have ${columns} entries each.`,
  );
}

/** The layout of some of the columns. */
export function layoutOf({ names, scaling }: Layout, columns: readonly number[]): Layout {
  const pick = <Value>(all: readonly Value[]): Value[] => columns.map((d) => all[d]);
  return {
    names: names && pick(names),
    scaling: scaling && { mean: pick(scaling.mean), scale: pick(scaling.scale) },
  };
}

/** The columns that passes see, for so many that users give. */
export function codedWidth({ categories = [] }: Layout, columns: number): number {
  return columns - categories.length + levelCount(categories);
}

/** What is known of the numeric columns alone, from the `variance` of all that passes see. */
export function numericPart(
  layout: Layout,
  variance: Float64Array,
): { layout: Layout; variance: Float64Array } {
  const { names, scaling, categories } = layout;
  if (!categories) return { layout, variance };
  const numeric = variance.subarray(0, variance.length - levelCount(categories));
  const kept = numericColumns(numeric.length + categories.length, categories);
  return {
    layout: { scaling, names: kept.map((d) => names?.[d] ?? String(d)) },
    variance: numeric,
  };
}

/** Column `d`, for a message. */
export function columnName({ names }: Layout, d: number): string {
  return names ? JSON.stringify(names[d]) : `${d} (counted from 0)`;
}
