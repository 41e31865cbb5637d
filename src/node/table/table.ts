import { totalmem } from 'node:os';
import { count } from '../../core/errors.js';
import { InputError } from '../../index.js';
import {
  type DataFile,
  type FlatRows,
  type Labeller,
  type RowCounts,
  rowCount,
} from '../files/data-file.js';
import type { Input } from '../files/input.js';
import { write } from '../files/output.js';
import { warn } from '../files/terminal.js';
import { countLines, Text, type TextOptions } from '../files/text.js';
import { completeRows, pick, type RecordBatch } from './batch.js';
import { CellReader } from './cells.js';
import { Footer } from './footer.js';
import { labelledCsv } from './labelled.js';
import { findLayout, type Layout, type LayoutOptions } from './layout.js';
import { MissingCells } from './missing-cells.js';
import { type CsvRecord, LONGEST_LINE, readRecords } from './records.js';

export interface TableOptions extends LayoutOptions, TextOptions {
  readonly missing?: 'error' | 'drop' | 'impute';
}

/** Batches are small, so that the garbage collector frees their strings cheaply. */
const BATCH_CELLS = 2 ** 14;

/** A CSV or TSV file. It keeps no rows, and reads them again for each use. */
export class TableFile implements DataFile {
  readonly noun = 'row';
  private missingCells?: MissingCells;
  /** How many rows a fit left out for their missing cells. */
  private incomplete = 0;
  private footer: string[] = [];
  private readonly warned = new Set<string>();

  private constructor(
    readonly text: Text,
    readonly layout: Layout,
    readonly missing: TableOptions['missing'] = 'error',
  ) {}

  static async open(input: Input, options: TableOptions): Promise<TableFile> {
    const text = await Text.of(input, options, LONGEST_LINE);
    return new TableFile(text, await findLayout(text, options), options.missing);
  }

  get input(): Input {
    return this.text.input;
  }

  get columns(): string[] {
    return this.layout.columns.map(({ name }) => name);
  }

  get omissions(): string[] {
    const { incomplete } = this;
    const filled = this.missing === 'impute' ? ' (from the fit only)' : '';
    const rows = `${count(incomplete, 'row')} with missing cells${filled}`;
    return [...this.layout.omissions, ...this.footer, ...(incomplete > 0 ? [rows] : [])];
  }

  get rowCounts(): RowCounts | undefined {
    return this.missing === 'error' ? undefined : this.missingCells;
  }

  /** Every row, complete or not. */
  async *batches(): AsyncGenerator<RecordBatch> {
    const { delimiter, first, columns, weights, width } = this.layout;
    const reader = new CellReader(this.input.name, this.layout, this.missing !== 'error');
    const [footer, missingCells] = [new Footer(this.layout), new MissingCells(this.layout)];
    const batchOf = (records: CsvRecord[]): RecordBatch => {
      const data = reader.values(records);
      const sampleWeight = weights && reader.weights(records, weights);
      const batch = { records, data, columns: columns.length, sampleWeight };
      if (this.missing !== 'error') missingCells.add(batch);
      return batch;
    };
    let waiting: CsvRecord[] = [];
    for await (const records of readRecords(this.text, delimiter)) {
      waiting = waiting.concat(footer.pass(records.filter(({ line }) => line >= first.line)));
      if (waiting.length * width >= BATCH_CELLS) yield batchOf(waiting.splice(0));
    }
    waiting = waiting.concat(footer.end());
    if (waiting.length > 0) yield batchOf(waiting);
    this.footer = footer.omissions;
    this.missingCells = missingCells;
    this.warnOf(footer.doubts);
  }

  async *chunks(): AsyncGenerator<FlatRows> {
    let kept = 0;
    for await (const batch of this.batches()) {
      const complete = completeRows(batch);
      kept += complete.length;
      if (complete.length > 0) yield pick(batch, complete);
    }
    this.incomplete = this.missingCells?.incomplete ?? 0;
    this.warnOf(this.missingCells?.doubts ?? []);
    if (kept > 0) return;
    throw new InputError(
      `Every row of ${this.input.name} has a missing cell. Choose fewer columns with --columns.`,
    );
  }

  async load(): Promise<FlatRows> {
    const columns = this.layout.columns.length;
    // Counting first is quick, and spares the copy that a growing array needs.
    let lines = 0;
    for await (const block of this.text.blocks()) lines += countLines(block);
    const data = this.allocate(lines * columns);
    const weights = this.layout.weights && this.allocate(lines);
    let rows = 0;
    for await (const chunk of this.chunks()) {
      data.set(chunk.data, rows * columns);
      weights?.set(chunk.sampleWeight ?? [], rows);
      rows += rowCount(chunk);
    }
    const sampleWeight = weights?.subarray(0, rows);
    return { data: data.subarray(0, rows * columns), columns, sampleWeight };
  }

  write(path: string, labeller: Labeller, withScores = false): Promise<void> {
    return write(path, labelledCsv(this, path, labeller, withScores));
  }

  /** Gives each warning once, however often the table is read. */
  private warnOf(doubts: string[]): void {
    for (const doubt of doubts) {
      if (!this.warned.has(doubt)) warn(`${this.input.name}: ${doubt}`);
      this.warned.add(doubt);
    }
  }

  /** The memory is shared, so that the CPU's threads can read it without a copy. */
  private allocate(length: number): Float64Array {
    const bytes = length * Float64Array.BYTES_PER_ELEMENT;
    const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
    if (bytes < memory && length < 2 ** 32) return new Float64Array(new SharedArrayBuffer(bytes));
    throw new InputError(
      `The numbers of ${this.input.name} take ${(bytes / 1e9).toFixed(1)} GB, which is too much ` +
        'to hold. Give --stream.',
    );
  }
}
