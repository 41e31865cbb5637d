import { count } from '../../core/errors.js';
import type { FlatRows } from '../rows.js';
import { readRows, type TextRow } from './cells.js';
import { mayBeComment } from './comments.js';
import { describeRow, Footer } from './footer.js';
import type { TextTable } from './table.js';
import { Totals } from './totals.js';
import { type Gaps, ValueReader } from './values.js';

/** Some rows of a table, as text and as numbers. */
export interface TextBatch extends FlatRows {
  readonly rows: readonly TextRow[];
}

/** Batches are small, so that the garbage collector frees their strings cheaply. */
const BATCH_CELLS = 2 ** 14;

/** One reading of a table's rows. When it ends, it can tell what else it came upon. */
export class Reading {
  private readonly footer: Footer;
  private readonly totals: Totals;
  private comments = 0;
  /** The first row that starts like a comment, and whether any does not. */
  private likeComment?: TextRow;
  private hasPlainRows = false;

  constructor(
    private readonly table: TextTable,
    private readonly gaps: Gaps,
  ) {
    this.footer = new Footer(table);
    this.totals = new Totals(table.selection.features.length);
  }

  async *batches(): AsyncGenerator<TextBatch> {
    const { source, dialect, width, selection } = this.table;
    const reader = new ValueReader(this.table, this.gaps);
    const batchOf = (rows: TextRow[]): TextBatch => {
      const batch = { rows, ...reader.read(rows) };
      this.totals.add(batch);
      return batch;
    };
    const batchRows = BATCH_CELLS / Math.max(width, selection.features.length);
    let waiting: TextRow[] = [];
    for await (const rows of readRows(source, dialect)) {
      waiting = waiting.concat(this.footer.pass(rows.filter((row) => this.admits(row))));
      if (waiting.length >= batchRows) yield batchOf(waiting.splice(0));
    }
    waiting = waiting.concat(this.footer.end());
    if (waiting.length > 0) yield batchOf(waiting);
  }

  get omissions(): string[] {
    const comments = this.comments > 0 ? [count(this.comments, 'comment line')] : [];
    return [...comments, ...this.footer.omissions];
  }

  get warnings(): string[] {
    const { footer, likeComment } = this;
    const warnings = footer.warnings;
    if (footer.lastRow && this.totals.isLastRowSum) {
      warnings.push(
        `${describeRow(footer.lastRow)} is read as data, but it is the sum of the rows above. ` +
          'If it is a total, remove it or label it Total.',
      );
    }
    if (likeComment && this.hasPlainRows) {
      warnings.push(
        `${describeRow(likeComment)} is read as data, since it has the cells of a row. If it is ` +
          'a comment, remove it.',
      );
    }
    return warnings;
  }

  /** Passes over the top of the table, and counts its comments. */
  private admits(row: TextRow): boolean {
    const { shape, header, firstLine } = this.table;
    const isLikeComment = mayBeComment(row.cells[0]);
    if (isLikeComment && shape.isComment(row)) {
      if (row.line !== header?.line) this.comments++;
      return false;
    }
    if (row.line < firstLine) return false;
    if (isLikeComment) this.likeComment ??= row;
    else this.hasPlainRows = true;
    return true;
  }
}
