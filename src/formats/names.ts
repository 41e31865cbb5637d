import { closest } from 'fastest-levenshtein';
import { InputError } from '../core/errors.js';
import { clean } from './text/numbers.js';
import { listed, quote, readRange } from './wording.js';

/** `wanted`, or if that is taken `wanted_2` and so on. */
export function freeName(wanted: string, taken: ReadonlySet<string>, first = 2): string {
  let name = wanted;
  for (let copy = first; taken.has(name); copy++) name = `${wanted}_${copy}`;
  return name;
}

/** The columns that `--out` adds, the last only with `--scores`. */
export const RESULTS = ['cluster', 'probability', 'log_density'];

/** Whether column `d` is among those of an earlier `--out`. */
export function isResult(names: readonly string[], d: number): boolean {
  const placeOf = (at: number): number => RESULTS.indexOf(names[at]?.replace(/_\d+$/, ''));
  const first = d - placeOf(d);
  return placeOf(d) >= 0 && placeOf(first) === 0 && placeOf(first + 1) === 1;
}

const IDENTIFIER = /(^|[^a-z])(id|idx|index|key|row|no|nr)$|[a-z](Id|ID)$/;

/** Whether a name is like `id`, `user_id` or `Row`. */
export function namesIdentifier(name: string): boolean {
  return IDENTIFIER.test(name) || IDENTIFIER.test(name.toLowerCase());
}

/** One printable line, so that a name can harm neither a terminal nor an SVG file. */
function tidyName(cell?: string): string {
  return clean(cell)
    .replace(/[\s\p{Cc}\ufffe\uffff]+/gu, ' ')
    .trim()
    .normalize();
}

/** A different name for each column. One without a name is called `column3`, say. */
export function nameColumns(given: readonly string[]): string[] {
  const names = new Set<string>();
  // Counting on from a name's last copy keeps a long header of equal names quick.
  const copies = new Map<string, number>();
  for (const [d, cell] of given.entries()) {
    const wanted = tidyName(cell) || `column${d + 1}`;
    const copy = (copies.get(wanted) ?? 0) + 1;
    copies.set(wanted, copy);
    names.add(freeName(wanted, names, Math.max(copy, 2)));
  }
  return [...names];
}

function looseName(name: string): string {
  return tidyName(name).toLowerCase().replace(/ ?, ?/g, ',');
}

/** Gives a name's column, or −1. If no name is the same, case and spaces at commas are ignored. */
type ColumnFinder = (wanted: string) => number;

/** The names are made loose only once, since a table may have a million of them. */
function columnFinder(names: readonly string[]): ColumnFinder {
  let looseNames: string[] | undefined;
  return (wanted) => {
    const exact = names.indexOf(tidyName(wanted));
    if (exact >= 0) return exact;
    looseNames ??= names.map(looseName);
    return looseNames.indexOf(looseName(wanted));
  };
}

function noColumn(file: string, wanted: string, names: readonly string[], more = ''): InputError {
  return new InputError(
    `${file} has no column ${quote(wanted)}. Did you mean ${closest(wanted, names)}? ` +
      `Its columns are ${listed(names)}.${more}`,
  );
}

/** The columns with a model's names. */
export function matchColumns(
  file: string,
  wanted: readonly string[],
  names: readonly string[],
): number[] {
  const find = columnFinder(names);
  return wanted.map((name) => {
    const index = find(name);
    if (index >= 0) return index;
    const remedy = ` The model needs ${listed(wanted)}: name their stand-ins with --columns.`;
    throw noColumn(file, name, names, remedy);
  });
}

/** Mends the names that were split at a comma of their own, such as "mass, kg". */
function rejoined(list: readonly string[], find: ColumnFinder): string[] {
  const items: string[] = [];
  for (let at = 0; at < list.length; at++) {
    const isSplit = at + 1 < list.length && find(`${list[at]},${list[at + 1]}`) >= 0;
    items.push(isSplit ? `${list[at]},${list[++at]}` : list[at]);
  }
  return items;
}

/** Reads a list of names, numbers counted from 1, and ranges such as 2-5. */
export function chooseColumns(
  file: string,
  list: readonly string[],
  names: readonly string[],
): number[] {
  const find = columnFinder(names);
  const chosen = rejoined(list, find).flatMap((item) => {
    const index = find(item);
    if (index >= 0) return [index];
    const range = readRange(item, names.length);
    if (!range) throw noColumn(file, item, names);
    return range.map((number) => number - 1);
  });
  const seen = new Set<number>();
  const twice = chosen.find((index) => seen.size === seen.add(index).size);
  if (twice !== undefined) throw new InputError(`The list of columns names ${names[twice]} twice.`);
  return chosen;
}
