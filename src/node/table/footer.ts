import { reach } from './header.js';
import type { Layout } from './layout.js';
import { clean, isMissing, isNumber } from './numbers.js';
import type { CsvRecord } from './records.js';

const TOTAL =
  /^((grand |sub)?totals?|total général|sum|somme|summe|gesamt(ergebnis)?|suma|totaal|totale|average|mean|mittelwert|moyenne)( \(.*\))?:?$/i;
const NOTE = /^(sources?|notes?|quelle|fuente|fonte|bron) ?:|^[#*]+ /i;

/** A row of totals, or a lone note, which at the end of a table are no part of it. */
export function mayBeFooter({ cells }: CsvRecord, { width, columns }: Layout): boolean {
  const label = clean(cells.find((cell) => cell.trim()));
  if (NOTE.test(clean(cells[0])) && cells.filter(isNumber).length < columns.length) return true;
  if (width === 1) return false;
  if (TOTAL.test(label)) return true;
  const mayBeMistyped = /^-?\d\S*$/.test(label);
  if (reach(cells) > 1 || isNumber(label) || isMissing(label) || mayBeMistyped) return false;
  // In a column of names, one word with empty cells beside it is a row with missing values.
  return cells.length === 1 || columns.some(({ index }) => index === 0) || /[\s`]/.test(label);
}
