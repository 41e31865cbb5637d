import { count, InputError } from '../core/errors.js';
import type { Scaling } from './scaling.js';

/** The options that say how a fit reads its table. */
export interface TableSettings {
  readonly columns?: readonly string[];
  readonly standardize: boolean;
  readonly missing: 'error' | 'marginalize';
}

/** How a fit read its table. Later rows are read in the same way. */
export interface Layout {
  readonly names?: readonly string[];
  readonly scaling?: Scaling;
}

/** For a layout that no fit has made. */
export function checkLayout({ names, scaling }: Layout, columns: number): void {
  if ([names, scaling?.mean, scaling?.scale].every((list) => !list || list.length === columns))
    return;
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

/** Column `d`, for a message. */
export function columnName({ names }: Layout, d: number): string {
  return names ? JSON.stringify(names[d]) : `${d} (counted from 0)`;
}
