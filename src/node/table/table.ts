import { totalmem } from 'node:os';
import { count } from '../../core/errors.js';
import { codedLevelsOf, type Selection } from '../../formats/columns.js';
import { MissingCells, type MissingOptions } from '../../formats/missing.js';
import { completeRows, pick } from '../../formats/rows.js';
import { InputError } from '../../index.js';
import {
  type DataFile,
  type FlatRows,
  type Labeller,
  type RowCounts,
  rowCount,
} from '../files/data-file.js';
import type { Input } from '../files/input.js';
import { warn } from '../files/terminal.js';

export interface FloatsConstructor {
  readonly BYTES_PER_ELEMENT: number;
  new (buffer: ArrayBufferLike): FlatRows['data'];
}

/** A table in any format. It applies `--missing` to the rows that the format reads. */
export abstract class TableFile implements DataFile {
  readonly noun = 'row';
  readonly columns: readonly string[];
  readonly missing: NonNullable<MissingOptions['missing']>;
  /** The array that `load` fills. */
  protected readonly Numbers: FloatsConstructor = Float64Array;
  private missingCells?: MissingCells;
  /** How many rows a fit left out for their missing cells. */
  private incomplete = 0;
  private readonly warned = new Set<string>();

  constructor(
    readonly input: Input,
    readonly selection: Selection,
    { missing = 'error' }: MissingOptions,
  ) {
    this.columns = selection.features.map(({ name }) => name);
    this.missing = missing;
    this.warnOf(selection.warnings);
  }

  /** Every row, with NaN for a missing cell. If `missing` is 'error', such a cell throws instead. */
  protected abstract batches(): AsyncIterable<FlatRows>;

  /** A bound on the number of rows, which spares `load` the copies of a growing array. */
  protected abstract mostRows(): Promise<number>;

  abstract write(path: string, labeller: Labeller, withScores?: boolean): Promise<void>;

  get omissions(): string[] {
    const { incomplete } = this;
    const filled = this.missing === 'impute' ? ' (from the fit only)' : '';
    const rows = `${count(incomplete, 'row')} with missing cells${filled}`;
    return [...this.selection.omissions, ...(incomplete > 0 ? [rows] : [])];
  }

  get categorical(): string[] {
    return this.selection.features.filter(({ codebook }) => codebook).map(({ name }) => name);
  }

  private get keepsAll(): boolean {
    return this.missing === 'error' || this.missing === 'marginalize';
  }

  get rowCounts(): RowCounts | undefined {
    return this.missingCells;
  }

  async *chunks(): AsyncGenerator<FlatRows> {
    let kept = 0;
    for await (const batch of this.counted(this.batches())) {
      const rows = this.keepsAll ? batch : pick(batch, completeRows(batch));
      kept += rowCount(rows);
      if (rowCount(rows) > 0) yield rows;
    }
    this.incomplete = this.missingCells?.incomplete ?? 0;
    this.warnOf(this.missingCells?.warnings ?? []);
    if (kept > 0) return;
    throw new InputError(
      this.incomplete > 0
        ? `Every row of ${this.input.name} has a missing cell. Choose fewer columns with --columns.`
        : `${this.input.name} has no rows.`,
    );
  }

  async load(): Promise<FlatRows> {
    const columns = this.columns.length;
    const most = await this.mostRows();
    const data = this.allocate(this.Numbers, most * columns);
    const weights = this.selection.weights && (this.allocate(Float64Array, most) as Float64Array);
    let rows = 0;
    for await (const chunk of this.chunks()) {
      data.set(chunk.data, rows * columns);
      weights?.set(chunk.sampleWeight ?? [], rows);
      rows += rowCount(chunk);
    }
    const sampleWeight = weights?.subarray(0, rows);
    return {
      data: data.subarray(0, rows * columns),
      columns,
      sampleWeight,
      codedLevels: codedLevelsOf(this.selection),
    };
  }

  /** Passes on one whole reading of the table, and keeps its `rowCounts`. */
  protected async *counted<Batch extends FlatRows>(
    batches: AsyncIterable<Batch>,
  ): AsyncGenerator<Batch> {
    const missingCells = this.keepsAll ? undefined : new MissingCells(this.selection);
    for await (const batch of batches) {
      missingCells?.add(batch);
      yield batch;
    }
    this.missingCells = missingCells;
  }

  /** Gives each warning once, however often the table is read. */
  protected warnOf(warnings: readonly string[]): void {
    for (const warning of warnings) {
      if (!this.warned.has(warning)) warn(`${this.input.name}: ${warning}`);
      this.warned.add(warning);
    }
  }

  /** The memory is shared, so that the CPU's threads can read it without a copy. */
  protected allocate(Numbers: FloatsConstructor, length: number): FlatRows['data'] {
    const bytes = length * Numbers.BYTES_PER_ELEMENT;
    const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
    if (bytes < memory && length < 2 ** 32) return new Numbers(new SharedArrayBuffer(bytes));
    throw new InputError(
      `The numbers of ${this.input.name} take ${(bytes / 1e9).toFixed(1)} GB, which is too much ` +
        'to hold. Give --stream.',
    );
  }
}
