import type { Task } from '../core/task.js';
import type { BackendInfo } from '../core/types.js';
import type { Frame } from '../data/frame.js';
import type { Grid } from '../data/grid.js';
import type { Runner } from './pass.js';

/** Rows that a back end holds until `dispose`. */
export interface Resident {
  readonly frame: Frame;
  /** Lends `work` the means to run passes over the rows, with these weights. */
  weighted<Result>(
    weights: Float64Array,
    task: Task,
    work: (runner: Runner) => Promise<Result>,
  ): Promise<Result>;
  dispose(): void;
}

/** One back end, or several `members` that split the rows. */
export interface Processor {
  readonly name: string;
  readonly device: string;
  readonly lost: boolean;
  readonly members?: readonly Backend[];
  /** Keeps scratch memory from one load to the next, until the function that it returns is called. */
  hold?(): () => void;
  load(grid: Grid, frame: Frame, task: Task): Promise<Resident>;
}

/** A back end that is open and ready. */
export interface Backend extends BackendInfo, Pick<Processor, 'lost' | 'hold' | 'load'> {}
