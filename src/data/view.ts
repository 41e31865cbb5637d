import type { Task } from '../core/task.js';
import { type OnUnseen, oneHot } from './categories.js';
import { type Category, type Grid, inSlices } from './grid.js';
import { type Scaling, scaleInPlace } from './scaling.js';
import { onSphere, type Sphere } from './sphere.js';

/** What is done to the rows, in this order, before any pass sees them. */
export interface View {
  /** The columns to take, where that is not all of them in their order. */
  readonly picked?: readonly number[];
  readonly categories?: readonly Category[];
  readonly scaling?: Scaling;
  readonly sphere?: Sphere;
  /** Whether NaN marks a missing cell. */
  readonly allowsGaps?: boolean;
  /** It is not sent to a cluster's workers. */
  readonly onUnseen?: OnUnseen;
}

export function isPlain({ picked, categories, scaling, sphere }: View): boolean {
  return !picked && !categories && !scaling && !sphere;
}

async function pickColumns(grid: Grid, picked: readonly number[], task: Task): Promise<Grid> {
  const [rows, columns] = [grid.rows, picked.length];
  const values = new Float64Array(rows * columns);
  await inSlices(grid, task, (first, end) => {
    for (let row = first, at = first * columns; row < end; row++) {
      for (const d of picked) values[at++] = grid.values[row * grid.columns + d];
    }
  });
  return { rows, columns, values };
}

async function scaleColumns(
  grid: Grid,
  scaling: Scaling,
  task: Task,
  values: Float64Array = new Float64Array(grid.values.length),
): Promise<Grid> {
  const { rows, columns } = grid;
  await inSlices(grid, task, (first, end) => {
    const slice = values.subarray(first * columns, end * columns);
    if (values !== grid.values) slice.set(grid.values.subarray(first * columns, end * columns));
    scaleInPlace(slice, columns, scaling);
  });
  return { rows, columns, values };
}

/** The grid as the view shows it. Scaled values are written to `target`, or else to a new array. */
export async function inView(
  grid: Grid,
  { picked, categories, scaling, sphere, allowsGaps, onUnseen }: View,
  task: Task,
  target?: Float64Array,
): Promise<Grid> {
  const chosen = picked ? await pickColumns(grid, picked, task) : grid;
  const coded = categories
    ? await oneHot({ ...chosen, allowsGaps }, categories, task, onUnseen)
    : chosen;
  // A copy that was just made is scaled where it lies.
  const place = coded === grid ? target : (coded.values as Float64Array);
  const scaled = scaling ? await scaleColumns(coded, scaling, task, place) : coded;
  return onSphere({ ...scaled, categories, allowsGaps }, sphere, task);
}
