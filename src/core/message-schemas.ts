import * as v from 'valibot';
import type { Centers, Gaussians, Statistics } from './jobs.js';
import { LIMITS } from './limits.js';
import { type Schema, wholeNumber } from './schema.js';

/** The shapes of what crosses the network. A worker checks each job, and a driver each answer. */

/** The schema of a job for a part of the rows that has this size. */
export type JobSchema<Job> = (part: {
  readonly rows: number;
  readonly columns: number;
}) => Schema<Job>;

/** A weight of 0, or a row far from every component, has a logarithm of −∞. */
const isLogarithm = (value: number): boolean => value < Infinity;

/** A plain loop is several times as fast as `every`, and a message may hold a million numbers. */
function allAre(values: Float64Array, isAllowed: (value: number) => boolean): boolean {
  for (let at = 0; at < values.length; at++) if (!isAllowed(values[at])) return false;
  return true;
}

/** Finite numbers, unless `isAllowed` says otherwise. Without a `length`, any number of them. */
export function floats(
  length?: number,
  isAllowed: (value: number) => boolean = Number.isFinite,
): Schema<Float64Array> {
  return v.custom<Float64Array>(
    (values) =>
      values instanceof Float64Array &&
      values.length === (length ?? values.length) &&
      allAre(values, isAllowed),
  );
}

/** A schema that depends on the job's own `count`, which is checked first. */
function byCount<Job>(
  entriesOf: (count: number, job: Job) => v.ObjectEntries,
  most: number = LIMITS.clusters,
): Schema<Job> {
  const counted = v.looseObject({ count: wholeNumber(1, most) });
  return v.lazy((job) =>
    v.is(counted, job)
      ? v.strictObject({ count: v.number(), ...entriesOf(Number(job.count), job as Job) })
      : counted,
  ) as Schema<unknown> as Schema<Job>;
}

/** For a pass that needs nothing but the rows. */
export const noJob: JobSchema<undefined> = () => v.undefined();

/** Centres, and the fields of `more`. */
export function centersWith<Job extends Centers>(
  columns: number,
  more: v.ObjectEntries | ((count: number) => v.ObjectEntries),
  most?: number,
): Schema<Job> {
  const metric = v.strictObject({
    manhattan: v.optional(v.boolean()),
    scales: v.optional(floats(columns)),
    whitening: v.optional(
      v.strictObject({ factor: floats(columns ** 2), origin: floats(columns) }),
    ),
  });
  return byCount<Job>(
    (count) => ({
      columns: v.literal(columns),
      centers: floats(count * columns),
      metric: v.optional(metric),
      ...(typeof more === 'function' ? more(count) : more),
    }),
    most,
  );
}

export const centersSchema: JobSchema<Centers> = ({ columns }) => centersWith(columns, {});

/** For a query, which takes the centres in groups. */
export const manyCentersSchema: JobSchema<Centers> = ({ columns }) =>
  centersWith(columns, {}, LIMITS.kMeansClusters);

export const gaussiansSchema: JobSchema<Gaussians> = ({ columns }) =>
  byCount<Gaussians>((count, { dense }) => ({
    columns: v.literal(columns),
    dense: v.boolean(),
    means: floats(count * columns),
    factors: floats(count * columns * (dense ? columns : 1)),
    offsets: floats(count, isLogarithm),
    collinear: v.boolean(),
    numeric: v.optional(wholeNumber(0, columns)),
    lastGapOffset: v.optional(v.number()),
  }));

export function statisticsSchema(lengths: Record<string, number>): Schema<Statistics> {
  const entries: Record<string, Schema<Float64Array>> = {};
  for (const name of Object.keys(lengths)) entries[name] = floats(lengths[name], isLogarithm);
  return v.strictObject(entries);
}
