import { concatenate, range, rowOf, toRows, total } from '../../core/arrays.js';
import type { Gaussians } from '../../core/jobs.js';
import type { Level } from '../../core/levels.js';
import type { Random } from '../../core/random.js';
import { levelCount } from '../../data/categories.js';
import type { Category } from '../../data/grid.js';

// Within a component, each categorical column has its own probabilities π, independent of the rest
// (Hunt and Jorgensen, "Mixture model clustering using the MULTIMIX program", 1999). A level is a
// column u of 0 and 1, so that u·log π = −½(s·u)² with s² = −2·log π. The passes of Gaussians
// therefore serve as they are, and the means that they find are the levels' frequencies.

/** A categorical column of a mixture. */
export interface CategoryParameters {
  readonly levels: Level[];
  /** For each component, the probability of each level. */
  readonly probabilities: number[][];
}

/** The same inside the library. */
export interface Distribution extends Category {
  /** M × levels. */
  readonly probabilities: Float64Array;
}

/** Keeps a row's density above 0 if each of its levels is unknown to some component. */
const LEAST_PROBABILITY = 1e-12;

/** The first `columns` of each of M rows of `width`, or that corner of each of M matrices. */
export function corners(
  entries: Float64Array,
  count: number,
  width: number,
  columns: number,
): Float64Array {
  const height = entries.length > count * width ? columns : 1;
  const parts = range(count).map((m) => rowOf(entries, m, entries.length / count));
  return concatenate(
    parts.map((part) =>
      new Float64Array(height * columns).map(
        (_, at) => part[Math.floor(at / columns) * width + (at % columns)],
      ),
    ),
  );
}

/** The M-step, from the M `means` of all columns. A missing cell has no level, and so no say. */
export function distributionsOf(
  categories: readonly Category[],
  means: Float64Array,
  count: number,
): Distribution[] {
  const width = means.length / count;
  let end = width - levelCount(categories);
  return categories.map((category) => {
    const first = end;
    end += category.levels.length;
    const parts = range(count).map((m) => {
      const shares = rowOf(means, m, width)
        .subarray(first, end)
        .map((share) => Math.max(share, LEAST_PROBABILITY));
      const sum = total(shares);
      return shares.map((share) => share / sum);
    });
    return { ...category, probabilities: concatenate(parts) };
  });
}

/** Those of component m's levels. The noise, which comes last, has each equally often. */
function probabilitiesOf(
  { levels: { length }, probabilities }: Distribution,
  m: number,
): Float64Array {
  const own = rowOf(probabilities, m, length);
  return own.length > 0 ? own : new Float64Array(length).fill(1 / length);
}

/** The Gaussians of the numeric columns, with a column for each level after them. */
export function withLevels(numeric: Gaussians, distributions: readonly Distribution[]): Gaussians {
  const { count, columns } = numeric;
  const width = columns + levelCount(distributions);
  const dense = numeric.dense && columns > 0;
  const means = new Float64Array(count * width);
  const factors = new Float64Array(count * width * (dense ? width : 1));
  for (let m = 0; m < count; m++) {
    means.set(rowOf(numeric.means, m, columns), m * width);
    if (!dense) factors.set(rowOf(numeric.factors, m, columns), m * width);
    for (let d = 0; dense && d < columns; d++) {
      factors.set(rowOf(numeric.factors, m * columns + d, columns), (m * width + d) * width);
    }
    let d = columns;
    for (const distribution of distributions) {
      const own = probabilitiesOf(distribution, m);
      for (let l = 0; l < own.length; l++, d++) {
        const probability = Math.max(own[l], LEAST_PROBABILITY ** 2);
        // A factor of 0 could not be inverted.
        const square = Math.max(-2 * Math.log(probability), LEAST_PROBABILITY);
        factors[dense ? (m * width + d) * width + d : m * width + d] = Math.sqrt(square);
      }
    }
  }
  return { ...numeric, columns: width, dense, means, factors, numeric: columns };
}

/** A plain object, in which `__proto__` is a key like any other. */
function byName<Value>(
  distributions: readonly Distribution[],
  valueOf: (distribution: Distribution) => Value,
): Record<string, Value> {
  const named = {};
  for (const one of distributions) {
    const value = valueOf(one);
    Object.defineProperty(named, one.name, {
      value,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
  return named;
}

export function toCategoryParameters(
  distributions: readonly Distribution[],
): Record<string, CategoryParameters> {
  return byName(distributions, ({ levels, probabilities }) => ({
    levels: levels.slice(),
    probabilities: toRows(probabilities, levels.length),
  }));
}

/** For each categorical column, a level for each row, whose component is in `labels`. */
export function drawLevels(
  distributions: readonly Distribution[],
  labels: Int32Array,
  random: Random,
): Record<string, Level[]> {
  return byName(distributions, (one) =>
    Array.from(labels, (m) => one.levels[random.choose(probabilitiesOf(one, m), 1)[0]]),
  );
}
