import * as v from 'valibot';
import { InputError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { wholeNumber } from '../core/schema.js';
import { categoricalColumns, compareLevels, levelCount } from '../data/categories.js';
import { type Category, inSlices } from '../data/grid.js';
import { columnName } from '../data/layout.js';
import type { Reader } from '../data/reader.js';
import type { Query, Rows } from './rows.js';

/** The different codes in each of some columns, until they are too many. */
export const levelsQuery: Query<number[], number[][]> = {
  name: 'levels',
  jobSchema: ({ columns }) => v.pipe(v.array(wholeNumber(0, columns - 1)), v.maxLength(columns)),
  answerSchema: ({ length }) =>
    v.pipe(v.array(v.array(v.pipe(v.number(), v.finite()))), v.length(length)),
  async answer({ table, task }, wanted) {
    const { columns, values, weights } = table;
    const found = wanted.map(() => new Set<number>());
    await inSlices(table, task, (first, end) => {
      found.forEach((codes, c) => {
        for (let row = first; row < end && codes.size <= LIMITS.columns; row++) {
          const code = values[row * columns + wanted[c]];
          if (weights[row] > 0 && !Number.isNaN(code)) codes.add(code);
        }
      });
    });
    return found.map((codes) => Array.from(codes));
  },
};

/** Levels that are this share of the rows are their names, if there are more than a few. */
const NEARLY_ALL = 0.7;
const FEW_LEVELS = 8;

/** The levels of the `categorical` columns of rows that `reader` has read. */
export async function findCategories(
  data: Rows,
  categorical: readonly (string | number)[],
  reader: Reader,
): Promise<Category[]> {
  const { columns, weightedRows, totalWeight, observed } = data.summary;
  const wanted = categoricalColumns(categorical, reader.names, columns);
  const found = wanted.map(() => new Set<number>());
  await data.ask(
    levelsQuery,
    () => wanted,
    (part) => part.forEach((codes, c) => codes.forEach((code) => void found[c].add(code))),
  );
  const categories = wanted.map((column, c) => ({
    name: reader.names?.[column] ?? String(column),
    column,
    levels: reader.codebookOf(column).decode(Array.from(found[c])).sort(compareLevels),
  }));
  const refuse = ({ column }: Category, problem: string): never => {
    throw new InputError(
      `Column ${columnName(reader, column)} has ${problem}. Leave it out, or merge its rare levels.`,
    );
  };
  for (const category of categories) {
    const { column, levels } = category;
    const share = observed ? observed[column] / totalWeight : 1;
    const rows = share * Math.max(weightedRows, totalWeight);
    if (levels.length > Math.max(NEARLY_ALL * rows, FEW_LEVELS)) {
      refuse(category, `a level for nearly every row, ${levels.length} in all, and so groups none`);
    }
  }
  if (columns - categories.length + levelCount(categories) > LIMITS.columns) {
    const widest = categories.reduce((a, b) => (b.levels.length > a.levels.length ? b : a));
    refuse(
      widest,
      `too many levels: all levels and numeric columns together may reach ${LIMITS.columns}`,
    );
  }
  return categories;
}
