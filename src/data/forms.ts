/** A list of numbers: a plain array, or a typed array of any element type. */
export type Numbers = ArrayLike<number> | ArrayLike<bigint>;

/** A row with gaps, for a model with the option `missing`. */
export type Gapped = readonly (number | null | undefined)[];

/** One with levels too, for a mixture with the option `categorical`. */
export type Cells = readonly (number | string | boolean | null | undefined)[];

/** The part of an ml-matrix matrix that is read. */
export interface MatrixLike {
  readonly rows: number;
  readonly columns: number;
  get(row: number, column: number): number;
}

/** Row-major values, and the number of columns. */
export interface FlatData {
  readonly data: Numbers;
  readonly columns: number;
}

/** A tensor of two dimensions, as transformers.js and onnxruntime give it. */
export interface TensorLike {
  readonly data: ArrayLike<unknown>;
  readonly dims: readonly number[];
}

/** A canvas's `ImageData`. Each pixel is a row of red, green and blue, and weighs as much as its alpha. */
export interface ImageLike {
  readonly data: ArrayLike<number>;
  readonly width: number;
  readonly height: number;
}

/** A row as an object of named cells, such as `{ age: 41, plan: 'team' }`. */
export type DataRecord = object & { readonly [Symbol.iterator]?: undefined };

/**
 * The record `Row`, for a model with the columns `Key`. It may lack some of those, or have other
 * keys. One that does both has most likely misspelt a key, and does not compile.
 */
export type Keyed<Row, Key extends string> = Row &
  (string extends Key
    ? unknown
    : [keyof Row] extends [Key]
      ? unknown
      : Record<Exclude<Key, keyof Row>, unknown>);

/** Every form of data in the host's memory. A flat list is one column. */
export type HostData<Row = DataRecord> =
  | readonly (Numbers | Gapped)[]
  | readonly Row[]
  | Numbers
  | MatrixLike
  | FlatData
  | TensorLike
  | ImageLike;

/** Points given as an option, one row each. */
export type Points = readonly ArrayLike<number>[] | { to2DArray(): number[][] };
