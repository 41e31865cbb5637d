import { totalmem } from 'node:os';
import { count } from '../../core/errors.js';
import { InputError } from '../../index.js';
import type { Input } from '../files/input.js';
import { write } from '../files/output.js';
import { type Labeller, rowCount, type Source, type WeightedRows } from '../files/source.js';
import { countLines, quote, Text, type TextOptions } from '../files/text.js';
import { type Batch, completeRows, pick } from './batch.js';
import { CellReader } from './cells.js';
import { mayBeFooter } from './footer.js';
import { labelledCsv } from './labelled.js';
import { findLayout, type Layout, type LayoutOptions } from './layout.js';
import { type CsvRecord, readRecords } from './records.js';

export interface TableOptions extends LayoutOptions, TextOptions {
  readonly missing?: 'error' | 'drop' | 'impute';
}

/** Few enough for their strings to die young. */
const BATCH_CELLS = 2 ** 14;

/** A CSV or TSV file. It keeps no rows, and reads them again for each use. */
export class Table implements Source {
  readonly noun = 'row';
  private incomplete = 0;
  private footer: string[] = [];

  private constructor(
    readonly text: Text,
    readonly layout: Layout,
    readonly missing: TableOptions['missing'] = 'error',
  ) {}

  static async open(input: Input, options: TableOptions): Promise<Table> {
    const text = await Text.of(input, options);
    return new Table(text, await findLayout(text, options), options.missing);
  }

  get input(): Input {
    return this.text.input;
  }

  get columns(): string[] {
    return this.layout.columns.map(({ name }) => name);
  }

  get omissions(): string[] {
    const filled = this.missing === 'impute' ? ' (from the fit only)' : '';
    const rows = `${count(this.incomplete, 'row')} with missing cells${filled}`;
    return [...this.layout.omissions, ...this.footer, ...(this.incomplete > 0 ? [rows] : [])];
  }

  /** Every row, complete or not. */
  async *batches(): AsyncGenerator<Batch> {
    const { delimiter, first, columns, weights, width } = this.layout;
    const reader = new CellReader(this.input.name, this.layout, this.missing !== 'error');
    const batchOf = (records: CsvRecord[]): Batch => ({
      records,
      data: reader.values(records),
      columns: columns.length,
      sampleWeight: weights && reader.weights(records, weights),
    });
    let waiting: CsvRecord[] = [];
    const bodyLength = (): number =>
      1 + waiting.findLastIndex((one) => !mayBeFooter(one, this.layout));
    for await (const records of readRecords(this.text, delimiter)) {
      waiting = waiting.concat(records.filter(({ line }) => line >= first.line));
      if (bodyLength() * width >= BATCH_CELLS) yield batchOf(waiting.splice(0, bodyLength()));
    }
    if (bodyLength() > 0) yield batchOf(waiting.splice(0, bodyLength()));
    this.footer = waiting.map(
      ({ line, cells }) => `line ${line} (${quote(cells.join(' ').trim())})`,
    );
  }

  async *chunks(): AsyncGenerator<WeightedRows> {
    let [all, kept] = [0, 0];
    for await (const batch of this.batches()) {
      const complete = completeRows(batch);
      all += batch.records.length;
      kept += complete.length;
      if (complete.length > 0) yield pick(batch, complete);
    }
    this.incomplete = all - kept;
    if (kept > 0) return;
    throw new InputError(
      `Every row of ${this.input.name} has a missing cell. Choose fewer columns with --columns.`,
    );
  }

  async load(): Promise<WeightedRows> {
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
    return {
      data: data.subarray(0, rows * columns),
      columns,
      sampleWeight: weights?.subarray(0, rows),
    };
  }

  write(path: string, labeller: Labeller): Promise<void> {
    return write(path, labelledCsv(this, path, labeller));
  }

  /** Shared, so that the CPU's threads read it where it is. */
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
