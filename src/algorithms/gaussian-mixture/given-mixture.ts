import { concatenate, flatten, isList, widthOf } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import { codeOf, isLevel } from '../../core/levels.js';
import { LIMITS } from '../../core/limits.js';
import { type Entries, nonNegative, optional, satisfying } from '../../core/schema.js';
import { categoricalColumns } from '../../data/categories.js';
import type { Layout } from '../../data/layout.js';
import { cellOf, isRecord } from '../../data/records.js';
import type { CategoryParameters, Distribution } from './categorical.js';
import { arrayEntries, type Given, readMixingWeights, readMixture } from './given-parameters.js';
import type { Mixture } from './mixture.js';
import type { Box, Noise } from './noise.js';
import { type MixtureSettings, shapeOf } from './options.js';

function readDistribution(
  given: unknown,
  column: number,
  name: string,
  count: number,
): Distribution {
  const place = `categories[${JSON.stringify(name)}]`;
  const { levels, probabilities } = (given ?? {}) as Partial<CategoryParameters>;
  const areLevels = Array.isArray(levels) && levels.length > 0 && levels.every(isLevel);
  if (!areLevels || new Set(levels.map(codeOf)).size < levels.length) {
    throw new InputError(`${place} needs levels: different strings, numbers or booleans.`);
  }
  flatten(probabilities, [count, levels.length], `${place}.probabilities`);
  const parts = (probabilities as number[][]).map((row, m) =>
    readMixingWeights(row, levels.length, `${place}.probabilities[${m}]`),
  );
  return { name, column, levels: levels.slice(), probabilities: concatenate(parts) };
}

/** Checks the `categories` that a user gave, for a table with so many `numeric` columns. */
function readDistributions(
  given: unknown,
  { categorical, nComponents }: MixtureSettings,
  names: readonly string[] | undefined,
  numeric: number,
): Distribution[] | undefined {
  if (!categorical && given === undefined) return undefined;
  const columns = categorical ? categoricalColumns(categorical, names) : [];
  if (!isRecord(given) || Object.keys(given).length !== columns.length) {
    throw new InputError('categories must have an entry for each column that is categorical.');
  }
  categoricalColumns(columns, names, numeric + columns.length);
  return columns.map((column) => {
    const name = names?.[column] ?? String(column);
    return readDistribution(cellOf(given, name), column, name, nComponents);
  });
}

type GivenParameters = Given & {
  categories?: object;
  noiseWeight?: number;
  noiseBox?: Box<unknown>;
};

function readNoise(
  { noiseWeight: weight, noiseBox: box }: GivenParameters,
  { noise }: MixtureSettings,
  columns: number,
): Noise | undefined {
  if (!noise && weight === undefined && !box) return undefined;
  const widths = box && flatten(box.widths, [columns], 'noiseBox.widths', LIMITS.square);
  if (!noise || weight === undefined || !widths?.every((width) => width > 0)) {
    throw new InputError('noise needs a noiseWeight, and a noiseBox with widths above 0.');
  }
  return { weight, widths, center: flatten(box?.center, [columns], 'noiseBox.center') };
}

export function parameterEntries(): Entries<GivenParameters> {
  return {
    ...arrayEntries(),
    categories: optional(satisfying<object>(isRecord, 'an object')),
    noiseWeight: optional(nonNegative()),
    noiseBox: optional(satisfying<Box<unknown>>(isRecord, '{ center, widths }')),
  };
}

/** Checks parameters that were saved or given. With categories, there may be no numeric column. */
export function givenMixture(
  given: GivenParameters,
  settings: MixtureSettings,
  names: Layout['names'],
): Mixture {
  const [first] = given.means;
  const columns = given.categories && isList(first) ? first.length : widthOf(given.means);
  const categories = readDistributions(given.categories, settings, names, columns);
  const noise = readNoise(given, settings, columns);
  return readMixture(given, { ...shapeOf(settings, columns), categories, noise });
}

/** The mixture's categorical columns, as a layout has them. */
export function categoriesOf({ categories }: Mixture): Layout['categories'] {
  return categories?.map(({ name, column, levels }) => ({ name, column, levels }));
}
