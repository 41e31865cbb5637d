import { backendSchema } from '../../backends/choice.js';
import { count, InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import {
  type Entries,
  flag,
  missingSchema,
  namesSchema,
  nonNegative,
  oneOf,
  type Schema,
  satisfying,
  wholeNumber,
  withDefault,
} from '../../core/schema.js';
import type { CommonOptions } from '../../core/types.js';
import type { TableSettings } from '../../data/layout.js';
import { SPHERES, type Sphere, sphereOf } from '../../data/sphere.js';
import type { Summary } from '../../data/table.js';

/** The options of every model, checked and with their defaults. */
export type CommonSettings = Required<CommonOptions>;

export function seedSchema(seed = 0): Schema<number> {
  return withDefault(wholeNumber(0, 2 ** 32 - 1), seed);
}

export function commonEntries(maxIter: number, tol: number): Entries<CommonSettings> {
  return {
    maxIter: withDefault(wholeNumber(1), maxIter),
    tol: withDefault(nonNegative(), tol),
    nInit: withDefault(wholeNumber(1), 1),
    randomState: seedSchema(),
    backend: backendSchema(),
  };
}

export function tableEntries(): Entries<Omit<TableSettings, 'categorical'>> {
  return {
    columns: namesSchema(),
    standardize: withDefault(flag(), false),
    missing: missingSchema(),
  };
}

export function halfLifeSchema(): Schema<number> {
  const isAboveZero = (value: unknown): boolean => typeof value === 'number' && value > 0;
  return withDefault(
    satisfying<number>(isAboveZero, 'a number of rows above 0, or Infinity'),
    Infinity,
  );
}

export function warmStartSchema(): Schema<boolean> {
  return withDefault(flag(), false);
}

export function clusterCount(byDefault: number, most: number = LIMITS.clusters): Schema<number> {
  return withDefault(wholeNumber(1, most), byDefault);
}

/** The metrics of every model with centres, and `more`. */
export function metricSchema<const Name extends string = never>(
  ...more: Name[]
): Schema<'euclidean' | Name | Sphere> {
  return withDefault(
    oneOf<'euclidean' | Name | Sphere>(['euclidean', ...more, ...SPHERES]),
    'euclidean',
  );
}

/** Refuses gaps for a metric that `needsWholeRows`. */
export function checkGapMetric(
  owner: string,
  { metric, missing }: TableSettings & { readonly metric: string },
  needsWholeRows: boolean = Boolean(sphereOf(metric)),
): void {
  if (missing === 'error' || !needsWholeRows) return;
  throw new InputError(
    `${owner}: metric '${metric}' needs every cell of a row, so missing cannot be 'marginalize'. ` +
      'Choose another metric, or leave out the incomplete rows.',
  );
}

export function checkEnoughRows(option: string, clusters: number, summary: Summary): void {
  const { rows, weightedRows } = summary;
  if (clusters <= weightedRows) return;
  const which = weightedRows < rows ? ' with a sampleWeight or an alpha above 0' : '';
  throw new InputError(
    `${option} is ${clusters}, but the data has only ${count(weightedRows, 'row')}${which}. ` +
      `Lower ${option}, or give more rows.`,
  );
}

/** Of a fit that may stop by itself. */
export const TYPICAL_ITERATIONS = 30;

/** A fit's likely multiply-adds, from those of one iteration. */
export function fitWork({ maxIter, tol, nInit }: CommonSettings, iterationWork: number): number {
  return nInit * (tol === 0 ? maxIter : Math.min(maxIter, TYPICAL_ITERATIONS)) * iterationWork;
}
