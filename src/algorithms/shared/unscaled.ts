import { indexOfLargest } from '../../core/arrays.js';
import type { Warning } from '../../core/types.js';
import { columnName, type Layout } from '../../data/layout.js';

/** A column with this many times another's spread counts 400 times as much in a squared distance. */
const DWARFING = 20;

/** `regCovar` blurs the groups of a column once it is this share of the whole column's variance. */
const BLURRING = 0.1;

const rounded = (value: number): number => Number(value.toPrecision(2));

/** Warns if one column dwarfs half of the others. Constant ones count for nothing in any units. */
export function spreadWarnings(variance: Float64Array, layout: Layout): Warning[] {
  const spreads = variance.map(Math.sqrt);
  const others = spreads.filter(Boolean).sort().subarray(0, -1);
  const widest = indexOfLargest(spreads);
  const ratio = spreads[widest] / others[(others.length - 1) >> 1];
  if (!(ratio >= DWARFING)) return [];
  const message =
    `Column ${columnName(layout, widest)} spreads ${rounded(ratio)} times as widely as some others, ` +
    'so it may decide the clusters alone. If the columns have different units, set standardize.';
  return [{ code: 'unscaled', message }];
}

/** Warns if `regCovar` is a large part of the narrowest column's variance. */
export function regCovarWarnings(
  regCovar: number,
  variance: Float64Array,
  layout: Layout,
): Warning[] {
  const narrowest = indexOfLargest(variance.map((value) => -value || -Infinity));
  const least = variance[narrowest];
  if (!least || regCovar < BLURRING * least) return [];
  const message =
    `Column ${columnName(layout, narrowest)} has a variance of only ${rounded(least)}, and regCovar ` +
    `adds ${regCovar}, which blurs its groups. Lower regCovar${layout.scaling ? '' : ', or set standardize'}.`;
  return [{ code: 'unscaled', message }];
}
