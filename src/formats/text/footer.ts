import { count } from '../../core/errors.js';
import { quote } from '../wording.js';
import { filledLength, type TextRow } from './cells.js';
import { isList } from './lists.js';
import { clean, isNumber } from './numbers.js';
import type { TextTable } from './table.js';

const TOTAL =
  /^((grand |sub)?totals?|total général|sum|somme|summe|gesamt(ergebnis)?|suma|totaal|totale|average|mean|mittelwert|moyenne)( \(.*\))?:?$/i;
const NOTE = /^(sources?|notes?|quelle|fuente|fonte|bron) ?:|^[#*]+ /i;

/** If a table ends in more totals than this, they are rows. More lines of notes draw a warning. */
const USUAL_LINES = 8;

function labelOf({ cells }: TextRow): string {
  return clean(cells.find((cell) => cell.trim()));
}

export function mayBeTotal(row: TextRow): boolean {
  return TOTAL.test(labelOf(row));
}

function isNote(row: TextRow, { width, shape, selection }: TextTable): boolean {
  const { cells } = row;
  const { features } = selection;
  if (NOTE.test(clean(cells[0])) && cells.filter(isNumber).length < features.length) return true;
  if (width === 1 || filledLength(row) > 1) return false;
  const label = labelOf(row);
  const mayBeMistyped = /^-?\d\S*$/.test(label);
  if (isNumber(label) || isList(label) || shape.marks.has(label) || mayBeMistyped) return false;
  // In a column of names, one word with empty cells beside it is a row with missing values.
  return cells.length === 1 || features.some(({ column }) => column === 0) || /[\s`]/.test(label);
}

export function describeRow({ line, cells }: TextRow): string {
  return `line ${line} (${quote(cells.join(' ').trim())})`;
}

/** Holds back totals and lone notes, which at the end of a table are no part of it. */
export class Footer {
  private held: TextRow[] = [];
  lastRow?: TextRow;
  /** A total's label stands once. One that comes again names a class, as "average" does in ratings. */
  private readonly labels = new Set<string>();
  /** How often each has come, in capitals or not. */
  private readonly repeats = new Map<string, number>();

  constructor(private readonly table: TextTable) {}

  /** Takes the next rows, and gives those that are now known to be rows. */
  pass(rows: readonly TextRow[]): TextRow[] {
    const totals = new Set(rows.filter((row) => this.isNewTotal(row)));
    const mayHold = (row: TextRow): boolean =>
      this.isTotal(labelOf(row)) ? totals.has(row) : isNote(row, this.table);
    const last = rows.findLastIndex((row) => !mayHold(row));
    const known = last < 0 ? 0 : this.held.length + last + 1;
    this.held = this.held.concat(rows);
    return this.release(known);
  }

  /** The rows that are left when the file ends. */
  end(): TextRow[] {
    const totals = this.held.filter((row) => this.isTotal(labelOf(row)));
    if (totals.length <= USUAL_LINES) return [];
    return this.release(1 + this.held.indexOf(totals[totals.length - 1]));
  }

  get omissions(): string[] {
    const { held } = this;
    if (held.length <= USUAL_LINES) return held.map(describeRow);
    return [`${count(held.length, 'line')} from ${describeRow(held[0])}`];
  }

  /** Gives a warning for each way in which the end of the table could be read otherwise. */
  get warnings(): string[] {
    const { held, lastRow } = this;
    const warnings: string[] = [];
    if (lastRow && this.isTotal(labelOf(lastRow))) {
      warnings.push(
        `${describeRow(lastRow)} is read as data, since other rows have such a label too. ` +
          'If they are totals, remove them.',
      );
    }
    if (held.length > USUAL_LINES) {
      warnings.push(
        `${this.omissions[0]} are left out as notes. If they are rows, give them the table's ` +
          'delimiter, and NA in their empty cells.',
      );
    }
    return warnings;
  }

  private isTotal(label: string): boolean {
    return this.table.width > 1 && TOTAL.test(label);
  }

  private isNewTotal(row: TextRow): boolean {
    const label = labelOf(row);
    if (!this.isTotal(label)) return false;
    // A label with no number beside it is a heading, and no row.
    if (row.cells.length === 1) return true;
    // Only a class that has come more than once shows how it is spelled, so that "Total" can differ.
    const before = this.repeats.get(label.toLowerCase()) ?? 0;
    const isNew = before !== 1 && !this.labels.has(label);
    this.labels.add(label);
    this.repeats.set(label.toLowerCase(), before + 1);
    return isNew;
  }

  private release(rows: number): TextRow[] {
    this.lastRow = this.held[rows - 1] ?? this.lastRow;
    return this.held.splice(0, rows);
  }
}
