import { indexOfLargest, largest, range, rowOf } from '../core/arrays.js';
import type { Task } from '../core/task.js';
import { type Bulk, bulkOf, quantile, SAMPLE_ROWS } from './bulk.js';
import { valueAt } from './grid.js';
import { pickRows, type Summary, type Table } from './table.js';

/**
 * The coordinates in which a GPU holds rows: (x − origin) / unit, column by column. Float32 then
 * spends its digits on the differences between rows, and its range suffices for their squares.
 */
export interface Frame {
  readonly origin: Float64Array;
  /** Powers of two, so that scaling rounds nothing. */
  readonly unit: Float64Array;
  /** Whether outliers lie so far out that float32 may lose the finer differences between other rows. */
  readonly tooWide?: boolean;
  /** The column of outliers beside which float32 cannot tell the other rows apart at all. */
  readonly farColumn?: number;
}

export function frameAround({ mean, variance }: Pick<Summary, 'mean' | 'variance'>): Frame {
  // A constant column borrows a unit, since distances compare the columns' units.
  const fallback = Math.sqrt(largest(variance)) || largest(mean.map(Math.abs)) || 1;
  const unit = variance.map((value) => 2 ** Math.round(Math.log2(Math.sqrt(value) || fallback)));
  return { origin: mean, unit };
}

/** Whether 0 lies so near the origin that float32 can multiply a row to within a millionth of a unit. */
export function isNearZero({ origin, unit }: Frame): boolean {
  return origin.every((value, d) => Math.abs(value) <= 8 * unit[d]);
}

/** Float32 rounds the square of a gap to 0 if the gap is much below this many units. */
const LEAST_GAP = 2 ** -62;

/** If typical rows lie this many units apart, float32 can also tell much closer rows apart. */
const SAFE_GAP = 2 ** -46;

/** Outliers may lie this many units out, a little short of where a device cuts coordinates off. */
const MOST_UNITS = 2 ** 38;

/** Sets `tooWide` and `farColumn`, given that `column`'s outliers leave typical rows `gap` units apart. */
function marked(frame: Frame, gap: number, column: number): Frame {
  return { ...frame, tooWide: gap < SAFE_GAP, farColumn: gap < LEAST_GAP ? column : undefined };
}

/** An origin that float32 can hold lets a device subtract it, so one within `leeway` is preferred. */
function inFloat32(origin: number, leeway: number): number {
  const rounded = Math.fround(origin);
  return Math.abs(rounded - origin) <= leeway ? rounded : origin;
}

function sampleOf(table: Table): Float64Array {
  const { rows, weights, weightedRows } = table;
  const step = Math.ceil(weightedRows / SAMPLE_ROWS);
  if (weightedRows === rows) {
    const evenlySpaced = range(Math.ceil(rows / step)).map((i) => i * step);
    return pickRows(table, evenlySpaced);
  }
  const chosen: number[] = [];
  for (let row = 0, seen = 0; row < rows; row++) {
    if (weights[row] > 0 && seen++ % step === 0) chosen.push(row);
  }
  return pickRows(table, chosen);
}

function farthestFrom(table: Table, d: number, from: number): number {
  const { rows, weights } = table;
  let farthest = 0;
  for (let row = 0; row < rows; row++) {
    const distance = Math.abs(valueAt(table, row, d) - from);
    if (weights[row] > 0 && distance > farthest) farthest = distance;
  }
  return farthest;
}

/** How far the median row lies from the middle, in the column where it lies farthest. */
function typicalDistance(sample: Float64Array, bulks: readonly Bulk[]): number {
  const distances = new Float64Array(sample.length / bulks.length);
  sample.forEach((value, at) => {
    const [row, { middle, fill }] = [Math.floor(at / bulks.length), bulks[at % bulks.length]];
    if (value !== fill) distances[row] = Math.max(distances[row], Math.abs(value - middle));
  });
  return quantile(distances, 1 / 2);
}

/** Marks the frame by the smallest gap between typical rows that any model would have to see. */
function markedForRows(frame: Frame, sample: Float64Array, bulks: readonly Bulk[]): Frame {
  const spreads = Float64Array.from(bulks, ({ spread }) => spread || Infinity);
  const widest = indexOfLargest(frame.unit);
  // Distances measure every column in the longest unit.
  const shared = (typicalDistance(sample, bulks) || quantile(spreads, 0)) / frame.unit[widest];
  // A mixture measures each column in its own.
  const own = spreads.map((spread, d) => spread / frame.unit[d]);
  const finest = indexOfLargest(own.map((gap) => -gap));
  if (shared <= own[finest]) return marked(frame, shared, widest);
  // Where most rows have some large value, as rows of probabilities do, those are no outliers.
  const hasOutliers = shared < 2 ** -10;
  return marked(frame, hasOutliers ? own[finest] : Math.max(own[finest], LEAST_GAP), finest);
}

interface ColumnFrame {
  readonly bulk: Bulk;
  readonly origin: number;
  /** The square of the unit, before that is rounded. */
  readonly scale: number;
}

/**
 * The origin is the mean. But one row of 1e12 among rows near 1 drags the mean so far that float32
 * would blur the others, and then it is the median. No unit comes out smaller than `leastUnit` for
 * the sake of such rows.
 */
function frameOfColumn(table: Table, sample: Float64Array, d: number, leastUnit = 0): ColumnFrame {
  const [mean, variance] = [table.mean[d], table.variance[d]];
  const bulk = bulkOf(table, sample, d);
  const { middle, deviation, spread } = bulk;
  const isDragged = Math.abs(mean - middle) > 1000 * deviation;
  const origin = inFloat32(isDragged ? middle : mean, deviation);
  const standardDeviation = Math.sqrt(variance);
  if (spread === 0 || standardDeviation <= 1000 * spread) return { bulk, origin, scale: variance };
  // A smaller unit keeps the squared distances between the other rows from underflowing.
  const reaching = Math.max(farthestFrom(table, d, middle) / MOST_UNITS, leastUnit);
  return { bulk, origin, scale: Math.max(spread, standardDeviation / 2 ** 24, reaching) ** 2 };
}

function frameOfColumns(sample: Float64Array, columns: readonly ColumnFrame[]): Frame {
  const mean = Float64Array.from(columns, ({ origin }) => origin);
  const variance = Float64Array.from(columns, ({ scale }) => scale);
  const bulks = columns.map(({ bulk }) => bulk);
  return markedForRows(frameAround({ mean, variance }), sample, bulks);
}

export function frameOfRows(table: Table, leastUnit?: Float64Array): Frame {
  const sample = sampleOf(table);
  const columns = range(table.columns).map((d) => frameOfColumn(table, sample, d, leastUnit?.[d]));
  return frameOfColumns(sample, columns);
}

/** The same for a long table, in which each column with outliers or rare values takes a sweep. */
export async function frameInTurns(table: Table, task: Task): Promise<Frame> {
  const sample = sampleOf(table);
  const columns: ColumnFrame[] = [];
  for (let d = 0; d < table.columns; d++) {
    await task.checkpoint();
    columns.push(frameOfColumn(table, sample, d));
  }
  return frameOfColumns(sample, columns);
}

/** `tooWide` and `farColumn` are not saved. This works them out from the gaps between the centres. */
export function markedForCenters(frame: Frame, centers: Float64Array): Frame {
  const { origin, unit } = frame;
  const between = (a: Float64Array, b: Float64Array): number =>
    largest(a.map((value, d) => Math.abs(value - b[d])));
  const [nearest, ...others] = range(centers.length / origin.length)
    .map((k) => rowOf(centers, k, origin.length))
    .map((center) => ({ center, distance: between(center, origin) }))
    .sort((a, b) => a.distance - b.distance);
  const next = others.find(({ center }) => between(center, nearest.center) > 0);
  const widest = indexOfLargest(unit);
  return next ? marked(frame, (nearest.distance + next.distance) / unit[widest], widest) : frame;
}
