import type { MissingOptions } from '../../formats/missing.js';
import type { FlatRows, Labeller } from '../files/data-file.js';
import type { Input } from '../files/input.js';
import { write } from '../files/output.js';
import { countLines, Text, type TextOptions } from '../files/text.js';
import { CellReader } from './cells.js';
import { Footer } from './footer.js';
import { labelledCsv } from './labelled.js';
import { findLayout, type Layout, type LayoutOptions } from './layout.js';
import { type CsvRecord, LONGEST_LINE, readRecords } from './records.js';
import { withResults } from './results.js';
import { TableFile } from './table.js';

export interface TableOptions extends LayoutOptions, TextOptions, MissingOptions {}

export interface RecordBatch extends FlatRows {
  readonly records: readonly CsvRecord[];
}

/** Batches are small, so that the garbage collector frees their strings cheaply. */
const BATCH_CELLS = 2 ** 14;

/** A CSV or TSV file. It keeps no rows, and reads them again for each use. */
export class TextTableFile extends TableFile {
  private footer: string[] = [];

  private constructor(
    readonly text: Text,
    readonly layout: Layout,
    private readonly options: TableOptions,
  ) {
    super(text.input, layout.selection, options);
  }

  static async open(input: Input, options: TableOptions): Promise<TextTableFile> {
    const text = await Text.of(input, options, LONGEST_LINE);
    return new TextTableFile(text, await findLayout(text, options), options);
  }

  override get omissions(): string[] {
    return [...this.layout.omissions, ...super.omissions, ...this.footer];
  }

  async *batches(): AsyncGenerator<RecordBatch> {
    const { delimiter, first, columns, weights, width } = this.layout;
    const reader = new CellReader(this.input.name, this.layout, this.options);
    const footer = new Footer(this.layout);
    const batchOf = (records: CsvRecord[]): RecordBatch => {
      const data = reader.values(records);
      const sampleWeight = weights && reader.weights(records, weights);
      return { records, data, columns: columns.length, sampleWeight };
    };
    let waiting: CsvRecord[] = [];
    for await (const records of readRecords(this.text, delimiter)) {
      waiting = waiting.concat(footer.pass(records.filter(({ line }) => line >= first.line)));
      if (waiting.length * width >= BATCH_CELLS) yield batchOf(waiting.splice(0));
    }
    waiting = waiting.concat(footer.end());
    if (waiting.length > 0) yield batchOf(waiting);
    this.footer = footer.omissions;
    this.warnOf(footer.doubts);
  }

  protected async mostRows(): Promise<number> {
    let lines = 0;
    for await (const block of this.text.blocks()) lines += countLines(block);
    return lines;
  }

  write(path: string, labeller: Labeller, withScores = false): Promise<void> {
    const options = { imputes: this.missing === 'impute', withScores };
    const batches = withResults(this.counted(this.batches()), labeller, options);
    return write(path, labelledCsv(this, batches, path, withScores));
  }
}
