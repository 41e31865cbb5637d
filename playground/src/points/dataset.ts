import type { Screen } from '../page/screen.js';
import type { Source } from '../page/shelf.js';

export type Level = string | number | boolean;

export interface Category {
  readonly name: string;
  /** One for each row, and null for a gap. */
  readonly levels: readonly (Level | null)[];
}

/** Each row's cluster, and how surely it belongs there. A row that was left out has neither. */
export type Assignments = readonly (readonly [label: number, probability: number] | undefined)[];

export interface Dataset {
  /** Those of the numeric columns. */
  readonly names: readonly string[];
  /** NaN is a gap. */
  readonly rows: readonly number[][];
  readonly categories: readonly Category[];
  readonly standardize: boolean;
  readonly dropsGaps: boolean;
  /** If the plot's axes are fixed: how far they reach from 0. */
  readonly extent?: readonly number[];
  /** The rows as CSV, with their clusters. */
  labelled(assignments: Assignments): BlobPart | Promise<BlobPart>;
}

export interface PointsSource extends Source {
  readonly isTable?: boolean;
  /** Whether a search for the number of clusters would take too long to start unasked. */
  readonly isLarge?: boolean;
  read(screen: Screen): Promise<Dataset>;
}

/** The width and height of the sheet that the samples and the drawing lie on. */
export const SHEET = [80, 60];

export function sheetOf(rows: readonly number[][]): Dataset {
  return {
    names: ['x', 'y'],
    rows,
    categories: [],
    standardize: false,
    dropsGaps: false,
    extent: SHEET,
    labelled: (assignments) =>
      `x,y,cluster,probability\n${rows.map((row, i) => `${row.join()},${assignments[i]?.join()}\n`).join('')}`,
  };
}
