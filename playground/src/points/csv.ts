import Papa from 'papaparse';
import { isMissing } from '../../../src/formats/text/numbers.js';
import { isUnit } from '../../../src/formats/text/units.js';

export interface Column {
  readonly name: string;
  /** NaN where a cell holds no number. */
  readonly values: number[];
}

const COMMA_NUMBER = /^\s*[-+]?\d+,\d+\s*$/;
const MAYBE_THOUSANDS = /^\s*[-+]?[1-9]\d{0,2},\d{3}\s*$/;

function toNumber(cell = ''): number {
  if (COMMA_NUMBER.test(cell)) return Number(cell.replace(',', '.'));
  return cell.trim() ? Number(cell) : Number.NaN;
}

/** The last row of names. A row of units, or one that lacks a number, may follow it. */
function headerAmong(rows: string[][]): string[] | undefined {
  const isWord = (cell: string): boolean => !isMissing(cell) && Number.isNaN(toNumber(cell));
  const worded = rows.filter((row) => row.some(isWord));
  const numberless = worded.filter((row) => !row.map(toNumber).some(Number.isFinite));
  const hasName = (row: string[]): boolean =>
    row.some((cell) => isWord(cell) && !isUnit(cell.trim()));
  return numberless.findLast(hasName) ?? numberless[0] ?? worded[0];
}

/** The columns of a CSV file that are mostly numbers. A title, a header and units may stand above them. */
export async function readColumns(file: File): Promise<Column[]> {
  const text = (await file.text()).replace(/\r\n?/g, '\n');
  // The last line is data, whereas a title or decimal commas would mislead Papa's own guess.
  const lastLine = text.trimEnd().split('\n').at(-1) ?? '';
  const delimiter = ['\t', ';', ','].find((mark) =>
    lastLine.replace(/"[^"]*"/g, '').includes(mark),
  );
  const { data } = Papa.parse<string[]>(text, { delimiter, skipEmptyLines: 'greedy' });
  const isData = (row: string[]): boolean => row.map(toNumber).filter(Number.isFinite).length > 1;
  const start = data.findIndex(isData);
  const rows = start < 0 ? [] : data.slice(start);
  const header = headerAmong(data.slice(0, start).filter((row) => row.length === rows[0]?.length));
  const columns = (rows[0] ?? []).flatMap((_, i) => {
    const name = header?.[i].trim() || `Column ${i + 1}`;
    const withCommas = rows.map((row) => row[i]).filter((cell) => COMMA_NUMBER.test(cell));
    if (withCommas.length > 0 && withCommas.every((cell) => MAYBE_THOUSANDS.test(cell))) {
      throw new Error(
        `In ${name}, the comma of ${withCommas[0]} could mark decimals or thousands. Save ${file.name} with plain numbers.`,
      );
    }
    const values = rows.map((row) => toNumber(row[i]));
    return 2 * values.filter(Number.isFinite).length >= values.length ? [{ name, values }] : [];
  });
  if (columns.length < 2) throw new Error(`${file.name} needs at least two columns of numbers.`);
  return columns;
}
