import type { FlatRows } from '../../formats/rows.js';
import type { Input } from './input.js';

export type { FlatRows };

export interface Assignment {
  /** A row that is in no cluster has the label −1. */
  readonly labels: Int32Array;
  /** The probability that each row belongs to the cluster of its label. */
  readonly probabilities: Float64Array;
}

/** What the writer of `--out` needs from a fitted model. All values are in the file's units. */
export interface Labeller {
  readonly centers: number[][];
  /** `first` counts the complete rows that came before these. */
  assign(rows: FlatRows, first: number): Promise<Assignment>;
  /** Returns a copy of the rows with each NaN filled in. */
  impute(rows: FlatRows): Promise<FlatRows>;
  /** Gives each row's log density. */
  score(rows: FlatRows): Promise<Float64Array>;
}

export interface RowCounts {
  readonly complete: number;
  readonly incomplete: number;
}

/** A table or a picture: rows of numbers under names. Its rows are complete, unless gaps are marginalized. */
export interface DataFile {
  readonly input: Input;
  readonly noun: 'row' | 'pixel';
  readonly columns: readonly string[];
  /** Those of them that hold the codes of categories. */
  readonly categorical?: readonly string[];
  /** Describes the lines, columns and rows that the latest reading left out. */
  readonly omissions: readonly string[];
  /** The latest reading sets these counts, if `--missing` allows missing cells. */
  readonly rowCounts?: RowCounts;
  /** Reads the rows afresh, a few at a time. */
  chunks(): AsyncIterable<FlatRows>;
  /** Reads all rows into one new array. */
  load(): Promise<FlatRows>;
  /** Writes the input again, with each row's cluster and, if asked, its log density. */
  write(path: string, labeller: Labeller, withScores?: boolean): Promise<void>;
}

export function rowCount({ data, columns }: FlatRows): number {
  return data.length / columns;
}
