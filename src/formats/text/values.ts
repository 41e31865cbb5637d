import { count, InputError } from '../../core/errors.js';
import type { Codebook } from '../../core/levels.js';
import { LIMITS } from '../../core/limits.js';
import { codedLevelsOf, type Feature } from '../columns.js';
import { MISSING_REMEDY, type MissingMarks } from '../missing.js';
import type { FlatRows } from '../rows.js';
import { quote } from '../wording.js';
import { filledLength, type TextRow } from './cells.js';
import { itemsOf } from './lists.js';
import {
  clean,
  type DecimalMark,
  isFootnoted,
  isNumber,
  readNumber,
  readShort,
} from './numbers.js';
import type { TextTable } from './table.js';
import type { TextColumn } from './types.js';

/** Which cells without a number become NaN. Any other is an error. */
export type Gaps = 'none' | 'missing' | 'any';

/** The mark that surely stands for decimals in a column, if any does. */
function sureDecimal({ decimal, pointsMayGroup }: TextColumn): DecimalMark | undefined {
  return decimal ?? (pointsMayGroup ? undefined : '.');
}

/** Reads a table's cells as numbers, and names the place of any that is none. */
export class ValueReader {
  private readonly marks: MissingMarks;
  /** The list that was last taken apart, since its items are read one after another. */
  private latest?: { readonly cell: string; readonly column: number; readonly items: string[] };

  constructor(
    private readonly table: TextTable,
    private readonly gaps: Gaps,
  ) {
    this.marks = table.shape.marks;
  }

  read(rows: readonly TextRow[]): FlatRows {
    const { selection, width, columns } = this.table;
    const { features, weights } = selection;
    const data = new Float64Array(rows.length * features.length);
    const decimals = features.map(({ column }) => sureDecimal(columns[column]));
    const hasNumericMarks = this.marks.numbers.length > 0;
    let at = 0;
    for (const row of rows) {
      if (row.cells.length > width) this.checkWidth(row);
      for (let d = 0; d < features.length; d++) {
        const { column, item, codebook } = features[d];
        if (codebook) {
          data[at++] = this.code(row, column, codebook);
          continue;
        }
        const mayBeShort = item === undefined && !hasNumericMarks;
        const short = mayBeShort ? readShort(row.cells[column] ?? '', decimals[d]) : Number.NaN;
        if (!Number.isNaN(short)) data[at++] = short;
        else
          data[at++] = item === undefined ? this.number(row, column) : this.item(row, column, item);
      }
    }
    const sampleWeight = weights && Float64Array.from(rows, (row) => this.weight(row, weights));
    return { data, columns: features.length, sampleWeight, codedLevels: codedLevelsOf(selection) };
  }

  private checkWidth(row: TextRow): void {
    const { source, dialect, width } = this.table;
    if (filledLength(row) <= width) return;
    const remedy =
      dialect.delimiter === '\t' ? ' If tabs are doubled, give --delimiter space.' : '';
    throw new InputError(
      `${source.name}, line ${row.line} has ${count(filledLength(row), 'cell')}, but the table ` +
        `has ${count(width, 'column')}. Put quotes round a cell that holds the delimiter.${remedy}`,
    );
  }

  /** pandas writes the level 17 as 17.0 once its column has had a gap. But 017 is a text of its own. */
  private code(row: TextRow, column: number, codebook: Codebook): number {
    const cell = row.cells[column] ?? '';
    if (this.marks.has(cell)) return this.checked(row, column, cell, Number.NaN);
    const text = clean(cell);
    return codebook.code(/^-?(0|[1-9]\d{0,14})(\.0)?$/.test(text) ? Number(text) : text);
  }

  private weight(row: TextRow, { column }: Feature): number {
    const weight = this.number(row, column);
    if (weight < 0) throw this.error(row, column, `a weight cannot be ${weight}.`);
    return weight;
  }

  private number(row: TextRow, column: number): number {
    const cell = row.cells[column] ?? '';
    const { decimal } = this.table.columns[column];
    const value = decimal ? readNumber(cell, decimal) : this.unmarked(row, column, cell);
    return this.checked(row, column, cell, value);
  }

  private item(row: TextRow, column: number, item: number): number {
    const cell = row.cells[column] ?? '';
    if (this.latest?.cell !== cell || this.latest.column !== column) {
      this.latest = { cell, column, items: this.items(row, column) };
    }
    const text = this.latest.items[item] ?? '';
    return this.checked(row, column, text, readNumber(text, '.'));
  }

  /** A missing list has no items. */
  private items(row: TextRow, column: number): string[] {
    const cell = row.cells[column] ?? '';
    const { length } = this.table.columns[column];
    const items = itemsOf(cell);
    if (items?.includes('...')) {
      const remedy = 'Save the arrays whole, with tolist() or as Parquet.';
      throw this.error(row, column, `NumPy has put "..." for most of this list. ${remedy}`);
    }
    if (items && (items.length === length || items.length === 0)) return items;
    if (this.marks.has(cell) || this.gaps === 'any') return [];
    const what = items
      ? `the list has ${count(items.length, 'item')}`
      : `${quote(clean(cell))} is no list`;
    throw this.error(row, column, `${what}, but those of other rows have ${length} numbers.`);
  }

  private checked(row: TextRow, column: number, cell: string, value: number): number {
    const isOwnMark = this.marks.numbers.length > 0 && this.marks.numbers.includes(value);
    if (Math.abs(value) <= LIMITS.magnitude && !isOwnMark) return value;
    const isMissing = isOwnMark || this.marks.has(cell);
    if (this.gaps === 'any' || (isMissing && this.gaps === 'missing')) return Number.NaN;
    const text = clean(cell);
    if (!isMissing)
      throw this.error(row, column, faultOf(text, value, this.table.columns[column].decimal));
    const what = text ? `${quote(text)} is a missing value` : 'the cell is empty';
    throw this.error(row, column, `${what}. ${MISSING_REMEDY}`);
  }

  /** 1.234 is a fraction, as programs write it, unless the column is in doubt. 1,234 could be either. */
  private unmarked(row: TextRow, column: number, cell: string): number {
    const withPoint = readNumber(cell, '.');
    if (!cell.includes(',') && !(this.table.columns[column].pointsMayGroup && cell.includes('.'))) {
      return Number.isNaN(withPoint) ? readNumber(cell, ',') : withPoint;
    }
    const withComma = readNumber(cell, ',');
    if (Number.isNaN(withPoint)) return withComma;
    if (Number.isNaN(withComma) || this.marks.has(cell)) return withPoint;
    throw this.error(
      row,
      column,
      `the mark in ${quote(clean(cell))} could be for decimals or for thousands. It is ` +
        `${withPoint} with "--decimal ." and ${withComma} with "--decimal ,".`,
    );
  }

  private error({ line }: TextRow, column: number, fault: string): InputError {
    const { source, header, columns } = this.table;
    const named = header ? ` (${columns[column].name})` : '';
    return new InputError(`${source.name}, line ${line}, column ${column + 1}${named}: ${fault}`);
  }
}

function faultOf(cell: string, value: number, decimal?: DecimalMark): string {
  const shown = quote(cell);
  if (!Number.isNaN(value)) return `${shown} is too large. Values may reach ±${LIMITS.magnitude}.`;
  if (isNumber(cell)) {
    return `${shown} is not a number where "${decimal}" marks decimals. Mend it, or give --decimal.`;
  }
  const remedy = isFootnoted(cell)
    ? 'Remove its mark'
    : 'Mend it, name it in --na if it means missing';
  return `${shown} is not a number. ${remedy}, or choose other columns with --columns.`;
}
