import { count } from '../../core/errors.js';
import type { ColumnOptions } from '../../formats/columns.js';
import { chooseColumns, matchColumns } from '../../formats/names.js';
import { InputError } from '../../index.js';
import { type DataFile, type FlatRows, type Labeller, rowCount } from '../files/data-file.js';
import type { Input } from '../files/input.js';
import { write } from '../files/output.js';
import { type Bitmap, levelsPerUnit } from './bitmap.js';
import { decode, encode } from './codecs.js';
import { CHANNELS, colorOf, GREY } from './colors.js';

const CHUNK_PIXELS = 2 ** 16;

function isGrey({ data }: Bitmap): boolean {
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] > 0 && (data[at] !== data[at + 1] || data[at] !== data[at + 2])) return false;
  }
  return true;
}

/** A PNG or JPEG file, with a row for each pixel that is not wholly transparent. A pixel weighs its alpha. */
export class PictureFile implements DataFile {
  readonly noun = 'pixel';
  readonly columns: readonly string[];
  /** Where each visible pixel starts in the bitmap. */
  private readonly visible: Uint32Array;
  private readonly unit: number;
  private readonly isTranslucent: boolean;

  private constructor(
    readonly input: Input,
    private readonly bitmap: Bitmap,
    { columns, exclude = [], needs }: ColumnOptions,
  ) {
    const { data } = bitmap;
    const starts = new Uint32Array(data.length / 4);
    let length = 0;
    for (let at = 0; at < data.length; at += 4) if (data[at + 3] > 0) starts[length++] = at;
    if (length === 0) throw new InputError(`Every pixel of ${input.name} is transparent.`);
    this.visible = starts.subarray(0, length);
    this.unit = levelsPerUnit(bitmap);
    this.isTranslucent = this.visible.some((pixel) => data[pixel + 3] < 255 * this.unit);

    // Three equal columns would make every covariance singular.
    const usual = isGrey(bitmap) ? [GREY] : CHANNELS;
    const names = [...new Set([...CHANNELS, ...usual])];
    const chosen = columns
      ? chooseColumns(input.name, columns, names)
      : matchColumns(input.name, needs ?? usual, names);
    const excluded = chooseColumns(input.name, exclude, names);
    this.columns = chosen.filter((index) => !excluded.includes(index)).map((index) => names[index]);
    if (this.columns.length === 0)
      throw new InputError(`--exclude leaves no channel of ${input.name}.`);
  }

  static async open(
    input: Input,
    format: 'PNG' | 'JPEG',
    options: ColumnOptions,
  ): Promise<PictureFile> {
    if (options.categorical) throw new InputError('--categorical is for tables, not pictures.');
    if (options.sampleWeight) throw new InputError('--sample-weight is for tables, not pictures.');
    return new PictureFile(input, decode(input.name, format, await input.whole()), options);
  }

  /** The decimals that tell neighbouring levels apart, well enough for a summary. */
  get decimals(): number {
    return this.unit > 1 ? 2 : 0;
  }

  get omissions(): string[] {
    const hidden = this.bitmap.data.length / 4 - this.visible.length;
    return hidden > 0 ? [count(hidden, 'transparent pixel')] : [];
  }

  async *chunks(): AsyncGenerator<FlatRows> {
    for (let first = 0; first < this.visible.length; first += CHUNK_PIXELS) {
      this.input.fractionRead = first / this.visible.length;
      yield this.rowsOf(this.visible.subarray(first, first + CHUNK_PIXELS));
    }
  }

  async load(): Promise<FlatRows> {
    return this.rowsOf(this.visible);
  }

  /** Paints each pixel with its cluster's centre. A pixel in no cluster keeps its colour. */
  async write(path: string, labeller: Labeller): Promise<void> {
    const { width, height } = this.bitmap;
    const data = this.bitmap.data.map((level) => level);
    const palette = labeller.centers.map((center) => colorOf(center, this.columns, this.unit));
    let first = 0;
    for await (const rows of this.chunks()) {
      const { labels } = await labeller.assign(rows, first);
      labels.forEach((label, row) => {
        if (label >= 0) data.set(palette[label], this.visible[first + row]);
      });
      first += rowCount(rows);
    }
    return write(path, encode(path, { width, height, data }));
  }

  private rowsOf(pixels: Uint32Array): FlatRows {
    const { bitmap, unit } = this;
    const offsets = this.columns.map((name) => Math.max(CHANNELS.indexOf(name), 0));
    const data = new Float32Array(pixels.length * offsets.length);
    let at = 0;
    for (const pixel of pixels) {
      for (const offset of offsets) data[at++] = bitmap.data[pixel + offset] / unit;
    }
    if (!this.isTranslucent) return { data, columns: offsets.length };
    const opacityOf = (_: number, row: number): number =>
      bitmap.data[pixels[row] + 3] / (255 * unit);
    return {
      data,
      columns: offsets.length,
      sampleWeight: new Float64Array(pixels.length).map(opacityOf),
    };
  }
}
