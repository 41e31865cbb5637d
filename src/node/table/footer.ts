import { count } from '../../core/errors.js';
import { clean, isMissing, isNumber } from '../../formats/text/numbers.js';
import { quote } from '../files/text.js';
import { filledLength } from './header.js';
import type { Layout } from './layout.js';
import type { CsvRecord } from './records.js';

const TOTAL =
  /^((grand |sub)?totals?|total général|sum|somme|summe|gesamt(ergebnis)?|suma|totaal|totale|average|mean|mittelwert|moyenne)( \(.*\))?:?$/i;
const NOTE = /^(sources?|notes?|quelle|fuente|fonte|bron) ?:|^[#*]+ /i;

/** If a table ends in more totals than this, they are rows. More lines of notes draw a warning. */
const USUAL_LINES = 8;

function labelOf({ cells }: CsvRecord): string {
  return clean(cells.find((cell) => cell.trim()));
}

function isNote({ cells }: CsvRecord, label: string, { width, columns }: Layout): boolean {
  if (NOTE.test(clean(cells[0])) && cells.filter(isNumber).length < columns.length) return true;
  if (width === 1 || filledLength(cells) > 1) return false;
  const mayBeMistyped = /^-?\d\S*$/.test(label);
  if (isNumber(label) || isMissing(label) || mayBeMistyped) return false;
  // In a column of names, one word with empty cells beside it is a row with missing values.
  return cells.length === 1 || columns.some(({ index }) => index === 0) || /[\s`]/.test(label);
}

function describe({ line, cells }: CsvRecord): string {
  return `line ${line} (${quote(cells.join(' ').trim())})`;
}

/** Holds back totals and lone notes, which at the end of a table are no part of it. */
export class Footer {
  private readonly held: CsvRecord[] = [];
  private lastRow?: CsvRecord;
  /** A total's label stands once. One that comes again names a class, as "average" does in ratings. */
  private readonly labels = new Set<string>();

  constructor(private readonly layout: Layout) {}

  /** Takes the next records, and gives those that are now known to be rows. */
  pass(records: readonly CsvRecord[]): CsvRecord[] {
    let rows = 0;
    for (const record of records) {
      this.held.push(record);
      if (!this.mayHold(record)) rows = this.held.length;
    }
    return this.release(rows);
  }

  /** The rows that are left when the file ends. */
  end(): CsvRecord[] {
    const totals = this.held.filter((record) => this.isTotal(labelOf(record)));
    if (totals.length <= USUAL_LINES) return [];
    return this.release(1 + this.held.indexOf(totals[totals.length - 1]));
  }

  get omissions(): string[] {
    const { held } = this;
    if (held.length <= USUAL_LINES) return held.map(describe);
    return [`${count(held.length, 'line')} from ${describe(held[0])}`];
  }

  /** Gives a warning for each way in which the end of the table could be read otherwise. */
  get doubts(): string[] {
    const { held, lastRow } = this;
    const doubts: string[] = [];
    if (lastRow && this.isTotal(labelOf(lastRow))) {
      doubts.push(
        `${describe(lastRow)} is read as data, since other rows have such a label too. ` +
          'If they are totals, remove them.',
      );
    }
    if (held.length > USUAL_LINES) {
      doubts.push(
        `${this.omissions[0]} are left out as notes. If they are rows, give them the table's ` +
          'delimiter, and NA in their empty cells.',
      );
    }
    return doubts;
  }

  private isTotal(label: string): boolean {
    return this.layout.width > 1 && TOTAL.test(label);
  }

  private mayHold(record: CsvRecord): boolean {
    const label = labelOf(record);
    if (!this.isTotal(label)) return isNote(record, label, this.layout);
    // A label with no number beside it is a heading, and no row.
    if (record.cells.length === 1) return true;
    const isNew = !this.labels.has(label.toLowerCase());
    this.labels.add(label.toLowerCase());
    return isNew;
  }

  private release(rows: number): CsvRecord[] {
    this.lastRow = this.held[rows - 1] ?? this.lastRow;
    return this.held.splice(0, rows);
  }
}
