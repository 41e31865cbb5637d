import { count } from '../core/errors.js';
import type { Selection } from './columns.js';
import { completeRows, type FlatRows } from './rows.js';
import { clean, isMissing } from './text/numbers.js';

export interface MissingOptions {
  readonly missing?: 'error' | 'drop' | 'impute' | 'marginalize';
  /** The user's own marks of a missing cell. */
  readonly na?: readonly string[];
}

/** Ends the message about a missing cell where none is allowed. */
export const MISSING_REMEDY =
  'Fill it in, or give --missing drop or marginalize (or, for a mixture, --missing impute).';

/** The marks of a missing cell: the usual ones, and those of `--na`. */
export class MissingMarks {
  private readonly texts: Set<string>;
  /** The marks that are numbers match by value, so that -999 is -999.00 too. */
  readonly numbers: readonly number[];

  constructor(na: readonly string[] = []) {
    this.texts = new Set(na.map((mark) => mark.toLowerCase()));
    this.numbers = na
      .filter(Boolean)
      .map(Number)
      .filter((value) => !Number.isNaN(value));
  }

  has(cell: string): boolean {
    if (isMissing(cell)) return true;
    if (this.texts.size === 0) return false;
    const text = clean(cell);
    return (
      this.texts.has(text.toLowerCase()) || this.numbers.includes(Number(text.replace(',', '.')))
    );
  }

  /** The cells that are not missing. */
  filled(cells: readonly string[]): string[] {
    return cells.filter((cell) => !this.has(cell));
  }
}

const NAMED_COLUMNS = 3;

/** Counts the missing cells of one reading of a table. */
export class MissingCells {
  complete = 0;
  incomplete = 0;
  /** The column of weights, if there is one, comes last. */
  private readonly columns: { name: string; missing: number }[];

  constructor({ features, weights }: Selection) {
    const all = weights ? [...features, weights] : features;
    this.columns = all.map(({ name }) => ({ name, missing: 0 }));
  }

  add(batch: FlatRows): void {
    const { data, columns, sampleWeight = [] } = batch;
    const rows = data.length / columns;
    const complete = completeRows(batch).length;
    this.complete += complete;
    this.incomplete += rows - complete;
    if (complete === rows) return;
    data.forEach((value, at) => {
      if (Number.isNaN(value)) this.columns[at % columns].missing++;
    });
    for (const weight of sampleWeight) if (Number.isNaN(weight)) this.columns[columns].missing++;
  }

  /** The warning, if most rows are incomplete. */
  get warnings(): string[] {
    const { complete, incomplete } = this;
    if (complete === 0 || incomplete <= complete) return [];
    const emptiest = this.columns
      .filter(({ missing }) => missing > 0)
      .sort((a, b) => b.missing - a.missing)
      .slice(0, NAMED_COLUMNS)
      .map(({ name, missing }) => `${name} (${missing})`);
    return [
      `the fit leaves out ${incomplete} of ${count(complete + incomplete, 'row')}, which have ` +
        `missing cells, most often in ${emptiest.join(', ')}. Choose fuller columns with --columns.`,
    ];
  }
}
