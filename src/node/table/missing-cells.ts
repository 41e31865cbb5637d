import { count } from '../../core/errors.js';
import type { RowCounts } from '../files/data-file.js';
import { completeRows, type RecordBatch } from './batch.js';
import type { Layout } from './layout.js';

const NAMED_COLUMNS = 3;

/** Counts the missing cells of one reading of a table. */
export class MissingCells implements RowCounts {
  complete = 0;
  incomplete = 0;
  /** The column of weights, if there is one, comes last. */
  private readonly columns: { name: string; missing: number }[];

  constructor({ columns, weights }: Layout) {
    const all = weights ? [...columns, weights] : columns;
    this.columns = all.map(({ name }) => ({ name, missing: 0 }));
  }

  add(batch: RecordBatch): void {
    const { data, columns, records, sampleWeight = [] } = batch;
    const complete = completeRows(batch).length;
    this.complete += complete;
    this.incomplete += records.length - complete;
    if (complete === records.length) return;
    data.forEach((value, at) => {
      if (Number.isNaN(value)) this.columns[at % columns].missing++;
    });
    for (const weight of sampleWeight) if (Number.isNaN(weight)) this.columns[columns].missing++;
  }

  /** The warning, if most rows are incomplete. */
  get doubts(): string[] {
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
