import { count } from '../../core/errors.js';
import { clean, isMissing, isNumber, readNumber } from '../../formats/text/numbers.js';
import { isUnit } from '../../formats/text/units.js';
import { InputError } from '../../index.js';
import { type CsvRecord, isProse } from './records.js';

/** Where a table stands in its file. */
export interface TableStart {
  readonly header?: CsvRecord;
  /** The first row of data. */
  readonly first: CsvRecord;
  readonly width: number;
}

/** As in `inf`, `#DIV/0!` or `about 5`. */
const FAILED_NUMBER = /^[-+]?inf(inity)?$|^#[A-Z]|(^|[\s<>~≈])\p{Nd}/iu;

/** Whether at least half of the cells that hold anything hold numbers. Undefined if all are missing. */
export function isNumeric(cells: readonly string[]): boolean | undefined {
  const filled = cells.filter((cell) => !isMissing(cell));
  return filled.length === 0 ? undefined : 2 * filled.filter(isNumber).length >= filled.length;
}

export function cellsAt(records: readonly CsvRecord[], index: number): string[] {
  return records.map(({ cells }) => cells[index] ?? '');
}

/** The number of cells up to the last that holds anything. */
export function filledLength(cells: readonly string[]): number {
  return 1 + cells.findLastIndex((cell) => cell.trim() !== '');
}

function hasNumbers({ cells }: CsvRecord): boolean {
  return cells.some(isNumber);
}

/** Finds the most common number of cells. In a tie, the greater number wins. */
function usualLength(records: readonly CsvRecord[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of records) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  const [[length]] = [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || b - a);
  return length;
}

function isYear(value: number): boolean {
  return value % 1 === 0 && value >= 1900 && value <= 2100;
}

function isEvenlySpaced(values: number[]): boolean {
  const step = values[1] - values[0];
  const isInStep = (value: number, d: number): boolean =>
    Math.abs(value - values[0] - d * step) < 1e-6 * Math.abs(step);
  return values.length > 2 && values.every(isInStep);
}

/** Columns are often named by their numbers from 0, by years, or by a scale such as wavelengths. */
function countsColumns(cells: string[], below: string[][]): boolean {
  const corner = cells[0] === '' ? 1 : 0;
  const [values, ...rest] = [cells, ...below].map((row) =>
    row.slice(corner).map((cell) => readNumber(cell, cell.includes(',') ? ',' : '.')),
  );
  if (values.length < 2) return false;
  if (values.every((value, d) => value === d) && !rest.flat().every(Number.isInteger)) return true;
  if (values.every(isYear)) return !rest.some((row) => row.every(isYear));
  if (!isEvenlySpaced(values)) return false;
  if (values.length > 4) return !rest.some(isEvenlySpaced);
  return rest.length > 0 && !rest.flat().some((value) => value >= values[0]);
}

/** What pandas writes above an array: nothing over the index, and then 0, 1, 2… */
function isArrayHeader({ cells: [corner, ...names] }: CsvRecord): boolean {
  return corner === '' && names.every((name, d) => name === String(d));
}

/** R's `write.table` leaves the column of row names out of its header. */
function withCorner(header: CsvRecord, body: readonly CsvRecord[]): CsvRecord {
  const isShort = body.every(({ cells }) => filledLength(cells) === header.cells.length + 1);
  const labels = cellsAt(body, 0).map(clean);
  const areRowNames = !isNumeric(labels) || labels.every((label, at) => label === String(at + 1));
  const hasCorner = isShort && areRowNames && !hasNumbers(header);
  return hasCorner ? { ...header, cells: ['', ...header.cells] } : header;
}

/** Tells what a row holds in the columns that are numeric on the whole. */
class Profile {
  /** The usual number of cells. */
  readonly length: number;
  private readonly numeric: number[];

  constructor(body: readonly CsvRecord[]) {
    this.length = usualLength(body.filter(hasNumbers));
    const all = Array.from({ length: this.length }, (_, d) => d);
    this.numeric = all.filter((d) => isNumeric(cellsAt(body, d)));
  }

  cells({ cells }: CsvRecord): string[] {
    return this.numeric.map((d) => clean(cells[d]));
  }

  numbers(record: CsvRecord): number {
    return this.cells(record).filter(isNumber).length;
  }

  words(record: CsvRecord): string[] {
    return this.cells(record).filter((cell) => !isNumber(cell) && !isMissing(cell));
  }

  /** A word that starts with a digit is as likely a mistyped number. */
  names(record: CsvRecord): number {
    return this.words(record).filter((word) => !/^-?\d/.test(word)).length;
  }

  isTitle({ cells }: CsvRecord): boolean {
    return this.length > 1 && filledLength(cells) === 1 && !isNumber(cells[0]);
  }

  isData(record: CsvRecord): boolean {
    return this.words(record).length === 0 && 2 * this.numbers(record) > this.numeric.length;
  }

  readsAsUnits(record: CsvRecord): boolean {
    const words = this.words(record);
    return words.length > 0 && 2 * words.filter(isUnit).length >= words.length;
  }

  /** Whether the row under a header holds units. A lone word counts only if it is a known unit. */
  isUnits(record: CsvRecord): boolean {
    const filled = this.cells(record).filter((cell) => cell === '-' || !isMissing(cell));
    const areKnown = record.cells.every((cell) => isMissing(cell) || isUnit(clean(cell)));
    return (
      this.numbers(record) === 0 && (filled.length > 1 || (areKnown && this.readsAsUnits(record)))
    );
  }

  /** Chooses the row with the most names. In a tie the earlier wins, unless it is a short title. */
  likeliestHeader(records: readonly CsvRecord[]): CsvRecord | undefined {
    const outranks = (later: CsvRecord, earlier: CsvRecord): boolean => {
      const lead =
        this.names(later) - this.names(earlier) ||
        filledLength(later.cells) - filledLength(earlier.cells);
      if (lead !== 0) return lead > 0;
      if (later.line === earlier.line + 1 && this.readsAsUnits(later)) return false;
      const names = this.words(later).filter((word) => !FAILED_NUMBER.test(word));
      const isUnderTitle =
        isProse(earlier.cells) &&
        !isProse(later.cells) &&
        names.length > 0 &&
        later.cells[0] !== '';
      return this.length <= 2 && (names.length === this.length || isUnderTitle);
    };
    const worded = records.filter((record) => this.words(record).length > 0);
    return worded.length > 0 ? worded.reduce((a, b) => (outranks(b, a) ? b : a)) : undefined;
  }
}

/** Why the top of a table can be read in two ways, if it can. */
function doubtOf(
  { header, first }: TableStart,
  below: CsvRecord[],
  profile: Profile,
): string | undefined {
  const either = 'so it could be the header or a row. Say which with --header or --no-header.';
  if (!header) {
    const cells = below.map((record) => profile.cells(record));
    return countsColumns(profile.cells(first), cells)
      ? `counts columns or years, ${either}`
      : undefined;
  }
  if (header.cells.length < filledLength(first.cells) && first.cells.length === profile.length) {
    return (
      `has ${count(header.cells.length, 'name')}, but the rows have ${profile.length} cells. ` +
      'If it is a title, give --no-header. If a name is missing, add it. If commas mark both ' +
      'cells and decimals, save the file again with semicolons.'
    );
  }
  if (isArrayHeader(header)) return undefined;
  const words = profile.words(header).length;
  const mayBeRow = profile.numbers(header) >= words || (words === 1 && profile.names(header) === 0);
  return mayBeRow ? `mixes numbers and words, ${either}` : undefined;
}

/** Finds the header among a file's first rows: above the first that is plainly data. */
export function findTableStart(
  name: string,
  sample: readonly CsvRecord[],
  delimiter: string,
  hasHeader?: boolean,
): TableStart {
  if (sample.length === 0) throw new InputError(`${name} is empty.`);
  if (!sample.some(hasNumbers)) {
    throw new InputError(`${name} has no rows of numbers. If it should, give --delimiter.`);
  }
  const profile = new Profile(sample.slice(sample.findIndex(hasNumbers)));
  const rows = sample.filter((record) => !profile.isTitle(record));
  const start = rows.findIndex((record) => profile.isData(record));
  const likeliest = profile.likeliestHeader(rows.slice(0, start < 0 ? 1 : start));
  const topmost = hasHeader || (rows[0] && isArrayHeader(rows[0])) ? rows[0] : undefined;
  const header = hasHeader === false ? undefined : (likeliest ?? topmost);
  const isBelow = (record: CsvRecord): boolean =>
    !likeliest || record.line > likeliest.line || profile.numbers(record) > 0;
  const body = header ? sample.slice(sample.indexOf(header) + 1) : rows.filter(isBelow);
  const [first, ...below] = header && body[0] && profile.isUnits(body[0]) ? body.slice(1) : body;
  if (!first) throw new InputError(`${name} has a header, but no rows.`);

  const width = Math.max(profile.length, header ? filledLength(header.cells) : 0);
  // Between commas, a row's extra cell could be the decimals of a number.
  const whole = header && delimiter !== ',' ? withCorner(header, [first, ...below]) : header;
  const top = { header: whole, first, width };
  const doubt = hasHeader === undefined && doubtOf(top, below, profile);
  if (doubt) throw new InputError(`${name}, line ${(header ?? first).line} ${doubt}`);
  return top;
}
