import { count, InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { codedLevelsOf, type Feature, type Schema, type Selection } from '../columns.js';
import { MISSING_REMEDY, MissingMarks, type MissingOptions } from '../missing.js';
import type { FlatRows } from '../rows.js';
import { quote } from '../wording.js';
import { type Batch, type Floats, listOf } from './table.js';

/** A batch, and how many rows of its table came before it. */
export interface PlacedBatch extends Batch {
  readonly first: number;
}

/** Turns the chosen cells of typed rows into numbers. A missing cell is NaN, or an error. */
export class NumberReader {
  private readonly marks: MissingMarks;
  private readonly allowsMissing: boolean;

  constructor(
    private readonly schema: Schema,
    private readonly selection: Selection,
    private readonly Numbers: Float32ArrayConstructor | Float64ArrayConstructor,
    { missing = 'error', na }: MissingOptions,
  ) {
    this.marks = new MissingMarks(na);
    this.allowsMissing = missing !== 'error';
  }

  read(batch: PlacedBatch): FlatRows {
    const { features, weights } = this.selection;
    const data = new this.Numbers(batch.length * features.length);
    for (let row = 0, at = 0; row < batch.length; row++) {
      let [held, list] = [-1, undefined as ArrayLike<unknown> | undefined];
      for (const feature of features) {
        const { column, item } = feature;
        if (item !== undefined && column !== held)
          [held, list] = [column, this.listAt(batch, row, column)];
        const cell = item === undefined ? batch.cell(row, column) : list?.[item];
        data[at++] = this.isPlain(cell) ? cell : this.convert(cell, batch, row, feature);
      }
    }
    const sampleWeight =
      weights && new Float64Array(batch.length).map((_, row) => this.weightAt(batch, row, weights));
    return {
      data,
      columns: features.length,
      sampleWeight,
      codedLevels: codedLevelsOf(this.selection),
    };
  }

  /** Whether `read` would pass all these numbers as they are. */
  arePlain(numbers: Floats): boolean {
    if (this.marks.numbers.length > 0) return numbers.every((number) => this.isPlain(number));
    // One large or missing number shows in these sums, and four sums run side by side.
    let [a, b, c, d, at] = [0, 0, 0, 0, 0];
    for (; at + 4 <= numbers.length; at += 4) {
      a += Math.abs(numbers[at]);
      b += Math.abs(numbers[at + 1]);
      c += Math.abs(numbers[at + 2]);
      d += Math.abs(numbers[at + 3]);
    }
    for (; at < numbers.length; at++) a += Math.abs(numbers[at]);
    return a + b + c + d <= LIMITS.magnitude;
  }

  private isPlain(cell: unknown): cell is number {
    if (typeof cell !== 'number' || !(Math.abs(cell) <= LIMITS.magnitude)) return false;
    const { numbers } = this.marks;
    // A column of float32 holds a mark such as -99.9 only roughly.
    return (
      numbers.length === 0 || !numbers.some((mark) => mark === cell || Math.fround(mark) === cell)
    );
  }

  private isMissing(cell: unknown): boolean {
    if (typeof cell === 'string') return this.marks.has(cell);
    return cell === null || cell === undefined || Number.isNaN(cell);
  }

  private listAt(batch: PlacedBatch, row: number, column: number): ArrayLike<unknown> | undefined {
    const cell = batch.cell(row, column);
    const { name, length } = this.schema.columns[column];
    const list = listOf(cell);
    if (list ? list.length === 0 : this.isMissing(cell)) return undefined;
    if (list?.length === length) return list;
    const found = list ? `has ${count(list.length, 'number')}` : 'is no list';
    throw this.error(batch, row, `${name} ${found}, but in other rows it has ${length} numbers.`);
  }

  private convert(
    cell: unknown,
    batch: PlacedBatch,
    row: number,
    { name, codebook }: Feature,
  ): number {
    const isScalar = typeof cell !== 'object';
    const number = isScalar && !(codebook && typeof cell === 'boolean') ? Number(cell) : NaN;
    // A number that is not plain and not too large is a mark of `--na`.
    const isMissing =
      this.isMissing(cell) || (Math.abs(number) <= LIMITS.magnitude && !this.isPlain(number));
    if (isMissing && this.allowsMissing) return NaN;
    if (isMissing) throw this.error(batch, row, `${name} is missing. ${MISSING_REMEDY}`);
    if (codebook && isScalar)
      return codebook.code(typeof cell === 'boolean' ? cell : String(cell as string));
    if (this.isPlain(number)) return number;
    const found = isScalar ? quote(String(cell as string)) : 'a date, a list or an object';
    const fault = Number.isNaN(number) ? 'not a number' : `larger than ${LIMITS.magnitude}`;
    throw this.error(
      batch,
      row,
      `${name} is ${found}, which is ${fault}. Mend it, or choose other --columns.`,
    );
  }

  private weightAt(batch: PlacedBatch, row: number, weights: Feature): number {
    const weight = this.convert(batch.cell(row, weights.column), batch, row, weights);
    if (!(weight < 0)) return weight;
    throw this.error(batch, row, `${weights.name} is ${weight}, but a weight cannot be below 0.`);
  }

  private error({ lines, first }: PlacedBatch, row: number, fault: string): InputError {
    const place = lines ? `line ${lines[row]}` : `row ${first + row + 1}`;
    return new InputError(`${this.schema.file}, ${place}: ${fault}`);
  }
}
