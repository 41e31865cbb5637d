import { type Schema, type Selection, selectColumns } from '../../formats/columns.js';
import { blamed } from '../../formats/damage.js';
import type { Format } from '../../formats/typed/formats.js';
import { NumberReader, type PlacedBatch } from '../../formats/typed/numbers.js';
import { schemaOf } from '../../formats/typed/schema.js';
import type { Batch, TypedTable } from '../../formats/typed/table.js';
import { InputError } from '../../index.js';
import type { FlatRows, Labeller } from '../files/data-file.js';
import type { Input } from '../files/input.js';
import { write } from '../files/output.js';
import { Text } from '../files/text.js';
import { withResults } from '../table/results.js';
import { TableFile } from '../table/table.js';
import type { TableOptions } from '../table/text-file.js';
import { type LabelledBatch, labelledRows, writerFor } from './labelled.js';

const BATCH_NUMBERS = 2 ** 18;

/** A part of a batch whose table had `before` rows before it. */
function partOf(batch: Batch, before: number, start: number, most: number): PlacedBatch {
  return {
    first: before + start,
    length: Math.min(most, batch.length - start),
    cell: (row, column) => batch.cell(start + row, column),
    lines: batch.lines?.slice(start, start + most),
  };
}

/** A table whose cells have types: .npy, Parquet, Arrow, JSON or ARFF. */
export class TypedFile extends TableFile {
  protected override readonly Numbers: Float32ArrayConstructor | Float64ArrayConstructor;
  private readonly reader: NumberReader;

  private constructor(
    input: Input,
    private readonly format: Format,
    private readonly table: TypedTable,
    private readonly schema: Schema,
    selection: Selection,
    options: TableOptions,
  ) {
    super(input, selection, options);
    const isSingle = selection.features.every(
      ({ column, codebook }) => table.fields[column].isSingle && !codebook,
    );
    this.Numbers = isSingle ? Float32Array : Float64Array;
    this.reader = new NumberReader(schema, selection, this.Numbers, options);
  }

  static async open(input: Input, format: Format, options: TableOptions): Promise<TypedFile> {
    try {
      const access = { bytes: () => input.seekable(), lines: () => Text.of(input, options) };
      const table = await format.open(access, options);
      if (table.rows === 0) throw new InputError(`${input.name} has no rows.`);
      const schema = await schemaOf(input.name, table);
      const sampleWeight = options.sampleWeight ?? schema.columns[table.weights ?? -1]?.name;
      const selection = selectColumns(schema, { ...options, sampleWeight });
      return new TypedFile(input, format, table, schema, selection, options);
    } catch (error) {
      throw blamed(error, input.name, format.name);
    }
  }

  /** A file that holds just the wanted numbers is read straight into their place. */
  override async load(): Promise<FlatRows> {
    const { table, selection, input } = this;
    const columns = table.fields.length;
    const isWhole =
      this.columns.length === columns && selection.features.every(({ column }, d) => column === d);
    if (
      !table.readInto ||
      !isWhole ||
      selection.weights ||
      this.missing !== 'error' ||
      this.categorical.length > 0
    )
      return super.load();
    const data = this.allocate(this.Numbers, table.rows * columns);
    for await (const piece of table.readInto(data)) {
      // The slow way finds the place of the number that is wrong.
      if (!this.reader.arePlain(piece)) return super.load();
      input.fractionRead = piece.byteOffset / data.byteLength;
    }
    return { data, columns };
  }

  write(path: string, labeller: Labeller, withScores = false): Promise<void> {
    const { table, schema, selection } = this;
    const options = { missing: this.missing, withScores };
    const batches = withResults(
      this.counted(this.read([...table.fields.keys()])),
      labeller,
      options,
    );
    const fields = table.fields.map((field, d) => ({ ...field, name: schema.columns[d].name }));
    const writer = writerFor(path, this.format.name === 'JSON');
    return write(path, labelledRows({ fields, selection, withScores }, batches, writer));
  }

  protected batches(): AsyncIterable<FlatRows> {
    const { features, weights } = this.selection;
    const columns = [...features, ...(weights ? [weights] : [])].map(({ column }) => column);
    return this.read([...new Set(columns)]);
  }

  protected async mostRows(): Promise<number> {
    return this.table.rows;
  }

  /** A file's own batches may be of any size, so they are cut to one that is cheap to copy. */
  private async *read(wanted: number[]): AsyncGenerator<LabelledBatch> {
    const width = wanted.reduce((sum, d) => sum + (this.schema.columns[d].length ?? 1), 0);
    const step = Math.ceil(BATCH_NUMBERS / width);
    let before = 0;
    try {
      for await (const batch of this.table.batches(wanted)) {
        for (let start = 0; start < batch.length; start += step) {
          const part = partOf(batch, before, start, step);
          this.input.fractionRead = part.first / this.table.rows;
          yield { ...this.reader.read(part), cell: part.cell };
        }
        before += batch.length;
      }
    } catch (error) {
      throw blamed(error, this.input.name, this.format.name);
    }
  }
}
