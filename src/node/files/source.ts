import type { Input } from './input.js';

/** Rows in the form that models read. */
export interface Rows {
  readonly data: Float64Array | Float32Array;
  readonly columns: number;
}

export interface WeightedRows extends Rows {
  readonly sampleWeight?: Float64Array;
}

export interface Assignment {
  /** −1 for a row that is in no cluster. */
  readonly labels: Int32Array;
  /** Of each row's own cluster. */
  readonly probabilities: Float64Array;
}

/** A fitted model as a writer sees it, in the file's own units. */
export interface Labeller {
  readonly centers: number[][];
  /** `first` counts the complete rows that came before these. */
  assign(rows: Rows, first: number): Promise<Assignment>;
  /** A copy with each NaN filled in. */
  impute(rows: Rows): Promise<Rows>;
  /** Each row's log density, if that is to be written too. */
  score?(rows: Rows): Promise<Float64Array>;
}

export interface RowCounts {
  readonly complete: number;
  readonly incomplete: number;
}

/** A table or a picture: rows of numbers under names. Only complete rows come out of it. */
export interface Source {
  readonly input: Input;
  readonly noun: 'row' | 'pixel';
  readonly columns: readonly string[];
  /** What was left out, as of the latest reading. */
  readonly omissions: readonly string[];
  /** As of the latest reading, if rows may have missing cells. */
  readonly rowCounts?: RowCounts;
  /** Reads the rows afresh, a few at a time. */
  chunks(): AsyncIterable<WeightedRows>;
  /** Reads all rows into one new array. */
  load(): Promise<WeightedRows>;
  /** Writes the input again, with each row's cluster. */
  write(path: string, labeller: Labeller): Promise<void>;
}

export function rowCount({ data, columns }: Rows): number {
  return data.length / columns;
}
