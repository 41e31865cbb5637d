import { LONGEST_LINE } from '../../formats/text/cells.js';
import { countLines } from '../../formats/text/lines.js';
import { Reading, type TextBatch } from '../../formats/text/reading.js';
import { describeTable, type TextTable, type TextTableOptions } from '../../formats/text/table.js';
import type { Labeller } from '../files/data-file.js';
import type { Input } from '../files/input.js';
import { write } from '../files/output.js';
import { Text, type TextOptions } from '../files/text.js';
import { labelledCsv } from './labelled.js';
import { withResults } from './results.js';
import { TableFile } from './table.js';

export interface TableOptions extends TextTableOptions, TextOptions {}

/** A CSV or TSV file. It keeps no rows, and reads them again for each use. */
export class TextTableFile extends TableFile {
  private latest?: Reading;

  private constructor(
    readonly text: Text,
    readonly table: TextTable,
    options: TableOptions,
  ) {
    super(text.input, table.selection, options);
  }

  static async open(input: Input, options: TableOptions): Promise<TextTableFile> {
    const text = await Text.of(input, { ...options, longestLine: LONGEST_LINE });
    return new TextTableFile(text, await describeTable(text, options), options);
  }

  override get omissions(): string[] {
    return [...this.table.omissions, ...super.omissions, ...(this.latest?.omissions ?? [])];
  }

  async *batches(): AsyncGenerator<TextBatch> {
    const reading = new Reading(this.table, this.missing === 'error' ? 'none' : 'missing');
    yield* reading.batches();
    this.latest = reading;
    this.warnOf(reading.warnings);
  }

  protected async mostRows(): Promise<number> {
    let [lines, characters] = [0, 0];
    for await (const block of this.text.blocks()) {
      lines += countLines(block);
      characters += block.length;
    }
    // NumPy wraps a list over many lines, but each number of a complete row takes two characters.
    const complete = Math.floor(characters / (2 * this.columns.length));
    return this.missing === 'marginalize' ? lines : Math.min(lines, complete);
  }

  write(path: string, labeller: Labeller, withScores = false): Promise<void> {
    const options = { missing: this.missing, withScores };
    const batches = withResults(this.counted(this.batches()), labeller, options);
    return write(path, labelledCsv(this, batches, path, withScores));
  }
}
