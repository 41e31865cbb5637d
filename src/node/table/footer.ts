import { reach } from './header.js';
import type { Layout } from './layout.js';
import { clean, isMissing, isNumber } from './numbers.js';
import type { CsvRecord } from './records.js';

const TOTAL = /^(grand )?(totals?|sum|somme|summe|gesamt|suma|totaal|totale):?$/i;

/** A row of totals, or a lone note, which at the end of a table are no part of it. */
export function mayBeFooter({ cells }: CsvRecord, { width, columns }: Layout): boolean {
  if (width === 1) return false;
  const label = clean(cells.find((cell) => cell.trim()));
  if (TOTAL.test(label)) return true;
  if (reach(cells) > 1 || isNumber(label) || isMissing(label)) return false;
  // In a column of names, one word with empty cells beside it is a row with missing values.
  return cells.length === 1 || columns.some(({ index }) => index === 0) || /[\s`]/.test(label);
}
