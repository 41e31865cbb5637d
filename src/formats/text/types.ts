import { type Column, listColumn } from '../columns.js';
import { namesIdentifier } from '../names.js';
import { quote } from '../wording.js';
import { areRising, areWhole, isYear } from './labels.js';
import { isList, listLength } from './lists.js';
import { clean, type DecimalMark, isFootnoted, isNumber, markOf } from './numbers.js';
import { mostly } from './shape.js';

export interface TextColumn extends Column {
  /** The mark is undefined if nothing in the first rows shows it. */
  readonly decimal?: DecimalMark;
  /** Whether, without a mark, 1.500 could be fifteen hundred. */
  readonly pointsMayGroup: boolean;
}

/** A column's name, and those of its first cells that are not missing. */
export interface ColumnSample {
  readonly name: string;
  /** Whether its header is like that of the row numbers of pandas or R. */
  readonly mayBeIndex: boolean;
  readonly cells: readonly string[];
}

/** Whole numbers are identifiers if their name says so, or if they rise and are no years. */
function isIdentifier({ name, cells }: ColumnSample): boolean {
  // pandas writes whole numbers as 17.0 once their column has had a gap.
  const numbers = cells.filter(isNumber).map((cell) => cell.replace(/\.0$/, ''));
  if (namesIdentifier(name)) return areWhole(numbers);
  return areRising(numbers) && !numbers.every((cell) => isYear(Number(cell)));
}

function kindOf({
  name,
  mayBeIndex,
  cells,
}: ColumnSample): Pick<TextColumn, 'kind' | 'length' | 'note' | 'warning'> {
  if (cells.length === 0) return { kind: 'empty' };
  if (mostly(cells, isNumber))
    return { kind: mayBeIndex && areWhole(cells.filter(isNumber)) ? 'index' : 'number' };
  if (mostly(cells, isList))
    return listColumn(
      name,
      cells.map((cell) => listLength(cell) ?? 0),
    );
  if (!mostly(cells, (cell) => isNumber(cell) || isFootnoted(cell))) return { kind: 'text' };
  const example = quote(clean(cells.find(isFootnoted)));
  const warning =
    `${name} is left out, since its numbers carry marks, as in ${example}. Remove the marks to ` +
    'use it, or name it in --exclude.';
  return { kind: 'text', note: `marked numbers, such as ${example}`, warning };
}

/** Each column's decimal mark. One that shows none takes that of the others, if they agree. */
function decimalsOf(samples: readonly ColumnSample[]): (DecimalMark | undefined)[] {
  const marks = samples.map(({ cells }) => (mostly(cells, isNumber) ? markOf(cells) : undefined));
  const [usual, other] = new Set(marks.filter(Boolean));
  return other ? marks : marks.map(() => usual);
}

/** Programs write 1.5 beside 950, or 1.500 beside 950.000, but not 1.500 beside 950. */
function pointsMayGroup(cells: readonly string[]): boolean {
  const has = (pattern: RegExp): boolean => cells.some((cell) => pattern.test(clean(cell)));
  return has(/\.\d\d0$/) && has(/^-?[1-9]\d*$/);
}

export function typeColumns(
  samples: readonly ColumnSample[],
  delimiter: string,
  decimal?: DecimalMark,
): TextColumn[] {
  const decimals = decimalsOf(samples);
  return samples.map((sample, d) => ({
    name: sample.name,
    ...kindOf(sample),
    decimal: decimal ?? decimals[d],
    pointsMayGroup: delimiter === ';' || pointsMayGroup(sample.cells),
    isIdentifier: mostly(sample.cells, isNumber) && isIdentifier(sample),
  }));
}
