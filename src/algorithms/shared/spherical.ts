import { dot, range, rowOf } from '../../core/arrays.js';
import { InputError } from '../../core/errors.js';
import type { Centers } from '../../core/jobs.js';
import { type Fault, inDegrees, projection, type Sphere } from '../../data/sphere.js';
import { pickRows } from '../../data/table.js';

// With a sphere, a fit's points are unit vectors. Without one, these functions change nothing.

/** Points as users give them, under `name`, to points as a fit has them. */
export function toSphere(points: Centers, sphere: Sphere | undefined, name: string): Centers {
  if (!sphere) return points;
  const fault: Fault = (row, problem) => new InputError(`${name}[${row}] ${problem}.`);
  const grid = { rows: points.count, columns: points.columns, values: points.centers };
  const { projected, fill } = projection(grid, sphere, fault);
  const all = range(points.count);
  all.forEach(fill);
  return { ...points, columns: projected.columns, centers: pickRows(projected, all) };
}

export function rowOnSphere(row: number[], sphere?: Sphere): number[] {
  if (!sphere) return row;
  const grid = { rows: 1, columns: row.length, values: new Float64Array(row) };
  const fault: Fault = (_, problem) => new InputError(`The row ${problem}.`);
  const { projected, fill } = projection(grid, sphere, fault);
  fill(0);
  return Array.from(pickRows(projected, [0]));
}

/** The reverse of `toSphere`. A direction stays a unit vector. */
export function fromSphere(points: Centers, sphere: Sphere | undefined): Centers {
  if (sphere !== 'haversine') return points;
  return { ...points, columns: 2, centers: inDegrees(points.centers) };
}

/**
 * Dhillon and Modha, "Concept decompositions for large sparse text data using clustering" (2001): a
 * centre is the direction of its rows' mean. Where those cancel out, it stays as it was `before`.
 */
export function normalize(means: Float64Array, before: Centers, sphere?: Sphere): Float64Array {
  const { count, columns, centers } = before;
  for (let k = 0; sphere && k < count; k++) {
    const mean = rowOf(means, k, columns);
    const length = Math.sqrt(dot(mean, mean));
    if (length > 0) for (let d = 0; d < columns; d++) mean[d] /= length;
    else mean.set(rowOf(centers, k, columns));
  }
  return means;
}
