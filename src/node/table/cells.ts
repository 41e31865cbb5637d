import { count } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { MISSING_REMEDY, MissingMarks, type MissingOptions } from '../../formats/missing.js';
import { clean, isNumber, readNumber } from '../../formats/text/numbers.js';
import { InputError } from '../../index.js';
import { quote } from '../files/text.js';
import { filledLength } from './header.js';
import type { Column, Layout } from './layout.js';
import type { CsvRecord } from './records.js';

/** Reads a table's cells as numbers, and names the place of any that is none. */
export class CellReader {
  private readonly marks: MissingMarks;

  constructor(
    private readonly file: string,
    private readonly layout: Layout,
    private readonly options: MissingOptions,
  ) {
    this.marks = new MissingMarks(options.na);
  }

  /** Row-major, with NaN for a missing cell. */
  values(records: readonly CsvRecord[]): Float64Array {
    const { columns, width } = this.layout;
    const values = new Float64Array(records.length * columns.length);
    let at = 0;
    for (const record of records) {
      if (record.cells.length > width) this.checkWidth(record);
      for (const column of columns) values[at++] = this.value(record, column);
    }
    return values;
  }

  weights(records: readonly CsvRecord[], column: Column): Float64Array {
    return Float64Array.from(records, (record) => {
      const weight = this.value(record, column);
      if (weight < 0) throw this.error(record, column, `a weight cannot be ${weight}.`);
      return weight;
    });
  }

  private checkWidth({ line, cells }: CsvRecord): void {
    const { width } = this.layout;
    if (filledLength(cells) <= width) return;
    throw new InputError(
      `${this.file}, line ${line} has ${count(filledLength(cells), 'cell')}, but the table has ` +
        `${count(width, 'column')}. Put quotes round a cell that holds the delimiter.`,
    );
  }

  private value(record: CsvRecord, column: Column): number {
    const cell = record.cells[column.index] ?? '';
    const value = column.mark ? readNumber(cell, column.mark) : this.unmarked(record, column, cell);
    if (Math.abs(value) <= LIMITS.magnitude && !this.marks.numbers.includes(value)) return value;
    if ((this.options.missing ?? 'error') !== 'error' && this.marks.has(cell)) return Number.NaN;
    throw this.error(record, column, this.fault(cell, value, column));
  }

  /** 1.234 is a fraction, as programs write it, unless the column is in doubt. 1,234 could be either. */
  private unmarked(record: CsvRecord, column: Column, cell: string): number {
    const withPoint = readNumber(cell, '.');
    if (!cell.includes(',') && !(column.pointsMayGroup && cell.includes('.'))) {
      return Number.isNaN(withPoint) ? readNumber(cell, ',') : withPoint;
    }
    const withComma = readNumber(cell, ',');
    if (Number.isNaN(withPoint)) return withComma;
    if (Number.isNaN(withComma)) return withPoint;
    throw this.error(
      record,
      column,
      `the mark in ${quote(clean(cell))} could be for decimals or for thousands. It is ` +
        `${withPoint} with "--decimal ." and ${withComma} with "--decimal ,".`,
    );
  }

  private fault(cell: string, value: number, { mark }: Column): string {
    const shown = quote(clean(cell));
    if (this.marks.has(cell)) {
      const what = clean(cell) ? `${shown} is a missing value` : 'the cell is empty';
      return `${what}. ${MISSING_REMEDY}`;
    }
    if (!Number.isNaN(value))
      return `${shown} is too large. Values may reach ±${LIMITS.magnitude}.`;
    if (isNumber(cell)) {
      return `${shown} is not a number where "${mark}" marks decimals. Mend it, or give --decimal.`;
    }
    return `${shown} is not a number. Mend it, or choose other columns with --columns.`;
  }

  private error({ line }: CsvRecord, { index, name }: Column, fault: string): InputError {
    const named = this.layout.header ? ` (${name})` : '';
    return new InputError(`${this.file}, line ${line}, column ${index + 1}${named}: ${fault}`);
  }
}
