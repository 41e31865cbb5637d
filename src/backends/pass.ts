import type { Cost, ReassignJob, Statistics } from '../core/jobs.js';
import type { JobSchema } from '../core/message-schemas.js';
import type { CpuForms } from '../cpu/blocks.js';
import type { Filling } from '../data/filled.js';
import type { Tensor } from '../gpu/runtime/driver.js';
import type { Readout } from '../gpu/runtime/readout.js';
import type { Tile } from '../gpu/runtime/tile.js';
import type { Target } from '../gpu/runtime/tiling.js';

/**
 * One computation over the rows, in each form that a back end can run. A pass that is listed in
 * src/passes.ts also runs on threads and on a cluster, and is tested against its reference form.
 */
export interface Pass<Job, Result> extends CpuForms<Job, Result> {
  /** By this, threads and a cluster's workers find it. */
  readonly name: string;
  /** What a job must look like when it comes over the network. */
  readonly jobSchema: JobSchema<Job>;
  cost(job: Job, columns: number): Cost;
  /** Whether its `wasm` form screens the centres, which takes far less time than `cost` says. */
  isScreened?(job: Job): boolean;
  /** Whether its sums are never rounded, so that the rows may be cut to suit the threads. */
  readonly isExact?: boolean;
  /** If its `wasm` form wants bounds that last from pass to pass, the centres that they are for. */
  boundedJob?(job: Job): ReassignJob;
  /** Records GPU.js kernels for one tile of rows. A pass without this form runs on the host. */
  portable?(tile: Tile, job: Job): Readout<Result>;
  /** Tuned shaders for WebGPU. For a job that they do not suit, the portable form runs. */
  wgsl?(job: Job, target: Target): TunedForm<Result> | undefined;
}

/** A pass's tuned shaders, made for one job. */
export interface TunedForm<Result> {
  readonly cost: Cost;
  /** They go up once, for all tiles. */
  readonly parameters: Float32Array<ArrayBuffer>;
  /** Whether it adds up several tiles on the device. Otherwise it gets one at a time. */
  readonly addsTiles?: boolean;
  readonly record: (tiles: readonly Tile[], parameters: Tensor) => Readout<Result>;
}

/** Rows with gaps, as a complete table on their back ends. */
export interface FilledRows {
  readonly filling: Filling;
  readonly float32: boolean;
  sum<Job, Sums extends Statistics>(pass: SumPass<Job, Sums>, job: Job): Promise<Sums>;
  each<Job>(pass: RowPass<Job>, job: Job, visit: Visit<Float64Array>): Promise<void>;
}

/** A pass that yields a few statistics of all rows. */
export interface SumPass<Job, Sums extends Statistics> extends Pass<Job, Sums> {
  /** The length of each statistic. */
  statistics(job: Job, columns: number): Record<keyof Sums, number>;
  /** Joins an entry of two sets of rows. By default they add up. */
  combine?(a: number, b: number): number;
  /** The sums of rows with gaps, by passes over their filled table. Failing that, the plain form runs. */
  filled?(rows: FilledRows, job: Job): Promise<Sums | undefined>;
}

/** A pass that yields some numbers for each row. */
export interface RowPass<Job> extends Pass<Job, Float64Array> {
  width(job: Job): number;
  /** As for a `SumPass`. It says whether it could. */
  filled?(rows: FilledRows, job: Job, visit: Visit<Float64Array>): Promise<boolean>;
}

export type Visit<Result> = (result: Result, firstRow: number) => void;

/** Adds each statistic of `part` to that of `sums`. */
export function addStatistics(sums: Statistics, part: Statistics): void {
  for (const name of Object.keys(sums)) {
    const [target, source] = [sums[name], part[name]];
    for (let i = 0; i < target.length; i++) target[i] += source[i];
  }
}

/** Joins `part` into `sums`, or begins with it. */
export function combined<Job, Sums extends Statistics>(
  pass: SumPass<Job, Sums>,
  sums: Sums | undefined,
  part: Sums,
): Sums {
  if (!sums) return part;
  const combine = pass.combine?.bind(pass);
  if (!combine) addStatistics(sums, part);
  else {
    for (const name of Object.keys(sums)) {
      sums[name].set(sums[name].map((sum, i) => combine(sum, part[name][i])));
    }
  }
  return sums;
}

/** A pass of any job, as a list holds it. */
export type AnyPass = Omit<Pass<never, unknown>, 'jobSchema'> & {
  readonly jobSchema: JobSchema<unknown>;
};
