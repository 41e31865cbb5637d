import { InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import { type Grid, inSlices, RowError, refuseBadValue } from './grid.js';

// Cosine and haversine put each row on the unit sphere. The straight line between two points there,
// their chord, ranks them as either metric does, so every Euclidean pass serves both.

export const SPHERES = ['cosine', 'haversine'] as const;
export type Sphere = (typeof SPHERES)[number];

export function sphereOf(metric: string): Sphere | undefined {
  return SPHERES.find((sphere) => sphere === metric);
}

/** The Earth's mean radius, in kilometres. */
const RADIUS = 6371.0088;
const RADIANS = Math.PI / 180;

/** Words the error about one row. */
export type Fault = (row: number, problem: string) => InputError;

const dataFault: Fault = (row, problem) =>
  new RowError((top) => `Row ${top + row} of the data (counted from 0) ${problem}.`);

/** The squares of values under 1e-150 underflow, unless they are first multiplied by this. */
const LIFT = 2 ** 600;

function lengthOf({ columns, values }: Grid, row: number, lift: number): number {
  let square = 0;
  for (let at = row * columns, end = at + columns; at < end; at++) {
    const value = values[at] * lift;
    square += value * value;
  }
  return Math.sqrt(square) / lift;
}

function inverseLength(grid: Grid, row: number, fault: Fault): number {
  const length = lengthOf(grid, row, 1);
  if (!(length < 1e99)) refuseBadValue(grid, row, row + 1);
  const inverse = 1 / (length > 1e-140 ? length : lengthOf(grid, row, LIFT));
  if (inverse < Infinity) return inverse;
  throw fault(row, "is all zeros, and so has no direction for metric 'cosine'. Leave it out");
}

function placeOnGlobe(grid: Grid, row: number, target: Float64Array, fault: Fault): void {
  refuseBadValue(grid, row, row + 1);
  const [latitude, longitude] = [grid.values[2 * row], grid.values[2 * row + 1]];
  if (Math.abs(latitude) > 90 || Math.abs(longitude) > 360) {
    const problem =
      Math.abs(latitude) > 90
        ? `a latitude of ${latitude}, past ±90. Are the columns swapped?`
        : `a longitude of ${longitude}, past ±360.`;
    throw fault(row, `has ${problem} Give [latitude, longitude], in degrees`);
  }
  const fromAxis = Math.cos(latitude * RADIANS);
  target[3 * row] = fromAxis * Math.cos(longitude * RADIANS);
  target[3 * row + 1] = fromAxis * Math.sin(longitude * RADIANS);
  target[3 * row + 2] = Math.sin(latitude * RADIANS);
}

/** The grid as it will be on the sphere, once `fill` has been called for each row. */
export function projection(
  grid: Grid,
  sphere: Sphere,
  fault: Fault,
): { projected: Grid; fill: (row: number) => void } {
  const { rows, columns, values } = grid;
  if (sphere === 'cosine') {
    const rowScales = new Float64Array(rows);
    const fill = (row: number): void => {
      rowScales[row] = inverseLength(grid, row, fault);
    };
    return { projected: { rows, columns, values, rowScales, sphere }, fill };
  }
  if (columns !== 2) {
    throw fault(0, `is ${columns} wide, but metric 'haversine' takes [latitude, longitude]`);
  }
  const points = new Float64Array(3 * rows);
  const fill = (row: number): void => placeOnGlobe(grid, row, points, fault);
  return { projected: { rows, columns: 3, values: points, sphere }, fill };
}

/** Without a sphere, the grid stays as it is. */
export async function onSphere(grid: Grid, sphere: Sphere | undefined, task: Task): Promise<Grid> {
  if (!sphere) return grid;
  const { projected, fill } = projection(grid, sphere, dataFault);
  await inSlices(grid, task, (first, end) => {
    for (let row = first; row < end; row++) fill(row);
  });
  return projected;
}

/** Points of the globe as latitudes and longitudes. */
export function inDegrees(points: Float64Array): Float64Array {
  const degrees = new Float64Array((2 * points.length) / 3);
  for (let from = 0, to = 0; from < points.length; from += 3, to += 2) {
    const [x, y, z] = [points[from], points[from + 1], points[from + 2]];
    degrees[to] = Math.atan2(z, Math.sqrt(x * x + y * y)) / RADIANS;
    degrees[to + 1] = Math.atan2(y, x) / RADIANS;
  }
  return degrees;
}

/** What a squared chord counts for in an objective: 1 − cos, or square kilometres. */
export function squaredUnit(sphere?: Sphere): number {
  return sphere ? { cosine: 1 / 2, haversine: RADIUS ** 2 }[sphere] : 1;
}

/** The distance that users see, between two points whose straight line has this square. */
export function distanceOf(square: number, sphere?: Sphere): number {
  if (sphere === 'cosine') return square / 2;
  const chord = Math.sqrt(square);
  return sphere ? 2 * RADIUS * Math.asin(Math.min(chord / 2, 1)) : chord;
}

/** The straight line between two points that are this far apart. */
export function chordOf(distance: number, sphere?: Sphere): number {
  if (sphere === 'cosine') return Math.sqrt(2 * distance);
  return sphere ? 2 * Math.sin(Math.min(distance / RADIUS, Math.PI) / 2) : distance;
}
