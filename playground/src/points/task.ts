import type { Method } from '../methods.js';
import { counted, listOf } from '../page/format.js';
import type { Category, Dataset } from './dataset.js';

/** Past this many rows, mean shift does not move each, which would cost their number squared. */
const MOST_CLIMBERS = 10_000;

/** The part of a data set that a method can fit, and the options that it needs for that. */
export interface Task {
  /** Where its rows are in the data set. */
  readonly kept: readonly number[];
  readonly rows: readonly number[][];
  /** These describe the clusters even if the method does not fit them. */
  readonly categories: readonly Category[];
  /** What the model reads: each row's numbers, and then any levels. */
  readonly data: readonly number[][];
  readonly options: Record<string, unknown>;
  readonly warnings: readonly string[];
}

const isGap = (cell: unknown): boolean => cell === null || Number.isNaN(cell);

export function taskOf(dataset: Dataset, method: Method): Task {
  const { names, rows, categories, standardize } = dataset;
  const fitted = method === 'GaussianMixture' ? categories : [];
  const dropsGaps = dataset.dropsGaps || method === 'MeanShift';
  const cells =
    fitted.length > 0
      ? rows.map((row, i) => [...row, ...fitted.map(({ levels }) => levels[i])])
      : rows;
  const kept = [...cells.keys()].filter(
    (i) => !(dropsGaps ? cells[i].some(isGap) : cells[i].every(isGap)),
  );

  const onlyMixtures = 'Only a Gaussian mixture fits categories';
  if (names.length + fitted.length === 0)
    throw new Error(`${onlyMixtures}. Choose that as the “Method”.`);
  if (kept.length === 0 && rows.length > 0)
    throw new Error('Every row has an empty cell. Choose fuller columns under --columns.');
  const warnings: string[] = [];
  if (fitted.length < categories.length) {
    const unfitted = listOf(categories.map(({ name }) => JSON.stringify(name)));
    warnings.push(`${onlyMixtures}. This method uses ${unfitted} only to describe its clusters.`);
  }
  if (kept.length < rows.length && method === 'MeanShift' && !dataset.dropsGaps) {
    warnings.push(
      `Mean shift takes no empty cells, so it leaves out ${counted(rows.length - kept.length, 'row')}.`,
    );
  }

  const data = kept.map((i) => cells[i] as number[]);
  const categorical = fitted.map(({ name }) => name);
  return {
    kept,
    rows: kept.map((i) => rows[i]),
    categories: categories.map(({ name, levels }) => ({
      name,
      levels: kept.map((i) => levels[i]),
    })),
    data,
    options: {
      columns: [...names, ...categorical],
      ...(categorical.length > 0 && { categorical }),
      ...(standardize && names.length > 0 && { standardize }),
      ...(data.some((row) => row.some(isGap)) && { missing: 'marginalize' }),
      ...(method === 'MeanShift' && kept.length > MOST_CLIMBERS && { binSeeding: true }),
    },
    warnings,
  };
}
