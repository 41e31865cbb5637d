import { InputError } from '../../core/errors.js';
import type { MissingMarks } from '../missing.js';
import { quote } from '../wording.js';
import { cellsAt, filledLength, type TextRow } from './cells.js';
import { isCommentSign, looksLikeComment, mayBeComment } from './comments.js';
import { mayBeTotal } from './footer.js';
import { isYear } from './labels.js';
import { isList, listLength } from './lists.js';
import { clean, isFootnoted, isNumber } from './numbers.js';
import { isUnit } from './units.js';

type CellTest = (cell: string) => boolean;

/** The most common of some numbers. In a tie, the greater wins. */
function commonest(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const [[value]] = [...counts].sort(([a, ofA], [b, ofB]) => ofB - ofA || b - a);
  return value;
}

/** Whether at least half of the cells pass, and so at least one. */
export function mostly(cells: readonly string[], test: CellTest): boolean {
  return cells.length > 0 && 2 * cells.filter(test).length >= cells.length;
}

function isValue(cell: string): boolean {
  return isNumber(cell) || isList(cell);
}

/** What a usual row is like: its number of cells, and which of them hold numbers or lists. */
export class Shape {
  readonly length: number;
  readonly numeric: number[] = [];
  /** Each numeric column has a test of its own, since a name over numbers may be `[0, 10]`. */
  private readonly tests: CellTest[] = [];

  private constructor(
    body: readonly TextRow[],
    readonly marks: MissingMarks,
  ) {
    const valued = body.filter(({ cells }) => cells.some(isValue));
    this.length = commonest((valued.length > 0 ? valued : body).map(({ cells }) => cells.length));
    for (let d = 0; d < this.length; d++) {
      const cells = this.filledCells(body, d);
      // A lone year in the first row is the name of a column that holds only marks.
      if (body.length > 2 && cells.length === 1 && isYear(Number(body[0].cells[d]))) continue;
      const areNumbers = mostly(cells, isNumber);
      if (!areNumbers && !mostly(cells, isList)) continue;
      this.numeric.push(d);
      this.tests.push(areNumbers ? isNumber : (cell) => listLength(cell) !== undefined);
    }
  }

  /** Unless some column holds numbers, or there are no rows. */
  static ofWords(sample: readonly TextRow[], marks: MissingMarks): Shape | undefined {
    const shape = sample.length > 1 ? new Shape(sample, marks) : undefined;
    return shape?.numeric.length === 0 ? shape : undefined;
  }

  static of(file: string, sample: readonly TextRow[], marks: MissingMarks): Shape {
    if (sample.length === 0) throw new InputError(`${file} is empty.`);
    // A row may have such a label as "% urban", but a comment has a space after its commas.
    const isLabelled = (cells: readonly string[]): boolean =>
      !isCommentSign(cells[0]) && cells.some((cell) => !cell.startsWith(' ') && isValue(cell));
    const plain = sample.filter(({ cells }) => !looksLikeComment(cells[0]) || isLabelled(cells));
    for (const rows of [plain, sample.filter(({ cells }) => !isCommentSign(cells[0]))]) {
      const start = rows.findIndex(({ cells }) => cells.some(isValue));
      if (start >= 0) return new Shape(rows.slice(start), marks);
    }
    // Without numbers, the delimiter is not known.
    const footnoted = sample[sample.length - 1].cells
      .join(';')
      .split(/[,;|]/, 1000)
      .find(isFootnoted);
    const remedy = footnoted
      ? `Remove the marks from such cells as ${quote(footnoted)}.`
      : 'If it should, give --delimiter.';
    throw new InputError(`${file} has no rows of numbers. ${remedy}`);
  }

  /** A column's cells that are not missing. A total alone does not make a column of stars numeric. */
  filledCells(rows: readonly TextRow[], column: number): string[] {
    const filled = rows.filter(({ cells }) => !this.marks.has(cells[column] ?? ''));
    const cells = cellsAt(filled, column);
    const endsInTotal = rows.length > 1 && filled.slice(-1).some(mayBeTotal);
    const above = cells.slice(0, -1);
    return endsInTotal && !above.some(isValue) ? above : cells;
  }

  /** A row's cells in the numeric columns. */
  cells({ cells }: TextRow): string[] {
    return this.numeric.map((d) => clean(cells[d]));
  }

  cellsOfAll(rows: readonly TextRow[]): string[][] {
    return rows.map((row) => this.cells(row));
  }

  numbers(row: TextRow): number {
    return this.cells(row).filter((cell, at) => this.tests[at](cell)).length;
  }

  words(row: TextRow): string[] {
    return this.cells(row).filter((cell, at) => !this.tests[at](cell) && !this.marks.has(cell));
  }

  /** A word that starts with a digit is as likely a mistyped number. */
  names(row: TextRow): number {
    return this.words(row).filter((word) => !/^-?\d/.test(word)).length;
  }

  isData(row: TextRow): boolean {
    return this.words(row).length === 0 && 2 * this.numbers(row) > this.numeric.length;
  }

  isTitle(row: TextRow): boolean {
    const isShort = filledLength(row) === 1 || row.cells.length <= this.numeric[0];
    return this.length > 1 && isShort && !isValue(row.cells[0]);
  }

  /** A line that starts like a comment is one, unless it reads as a row with such a label. */
  isComment(row: TextRow): boolean {
    const { cells } = row;
    if (!mayBeComment(cells[0])) return false;
    if (cells[0] === '%' && cells.length === this.length && this.readsAsUnits(row)) return false;
    if (this.numeric[0] === 0 || isCommentSign(cells[0]) || cells.length !== this.length)
      return true;
    return this.numbers(row) === 0 && (looksLikeComment(cells[0]) || this.words(row).length > 0);
  }

  readsAsUnits(row: TextRow): boolean {
    return mostly(this.words(row), isUnit);
  }
}
