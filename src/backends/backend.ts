import type { Task } from '../core/task.js';
import type { BackendInfo } from '../core/types.js';
import type { WeightedValues } from '../cpu/blocks.js';
import type { Frame } from '../data/frame.js';
import type { Summary } from '../data/table.js';
import type { Device } from '../gpu/runtime/device.js';
import type { Foreseen } from '../gpu/runtime/foresight.js';
import type { Target, TunedRows, WholeTile } from '../gpu/runtime/tiling.js';
import type { Pass, Visit } from './pass.js';

/** What a fit expects to run on a GPU. */
export type Foresight = (target: Target) => (Foreseen | undefined)[];

/** A device that is open and ready, and what it can do. */
export interface Backend extends BackendInfo {
  /** Whether it rounds to float32. Otherwise it computes in float64. */
  readonly float32: boolean;
  readonly lost: boolean;
  /** Only a GPU has this. */
  readonly gpu?: Device;
  /** Why `'auto'` must not use it, if it must not. */
  fault?(): Promise<string | undefined>;
  /** Compiles the tuned shaders that rows of about this kind will need, before the rows are there. */
  foresee?(summary: Summary, foreseen: Foresight): Promise<void>;
  load(rows: WeightedValues, frame: Frame, task: Task): Promise<Resident>;
}

/** Rows that a back end holds until `release`. */
export interface Resident {
  /** Hands over the result of each block or tile of rows, in order. */
  run<Job, Result>(
    pass: Pass<Job, Result>,
    job: Job,
    task: Task,
    visit: Visit<Result>,
  ): Promise<void>;
  /** The same rows with other weights. They borrow these rows, so release them first. */
  reweighted(weights: Float64Array, task: Task): Promise<Resident>;
  /** The one tile of a GPU that holds all the rows in one. Mean shift keeps its points there. */
  readonly whole?: WholeTile;
  /** Where tuned shaders run, and so a whole iteration can. */
  readonly tuned?: TunedRows;
  /** Whether it remembers each row's centre from pass to pass. */
  readonly keepsBounds?: boolean;
  release(): void;
}

/** What a fit may know of the back ends that share its rows. */
export interface BackendFacts extends Pick<Backend, 'float32' | 'lost'> {
  /** Their names, joined by `+`. */
  readonly name: string;
}

export function jointFacts(backends: readonly BackendFacts[]): BackendFacts {
  return {
    name: backends.map(({ name }) => name).join('+'),
    float32: backends.some(({ float32 }) => float32),
    lost: backends.some(({ lost }) => lost),
  };
}
