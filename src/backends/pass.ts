import type { Cost } from '../core/passes.js';
import type { Loop } from '../cpu/blocks.js';
import type { Tile } from '../gpu/runtime/tile.js';
import type { WholeTile } from '../gpu/runtime/tiling.js';

/** One computation over consecutive rows, in the form that each kind of back end runs. */
export interface Pass<Job, Result> {
  cost(job: Job): Cost;
  readonly reference: Loop<Job, Result>;
  readonly cpu: Loop<Job, Result>;
  gpu(tile: Tile, job: Job): Promise<Result>;
}

export type Visit<Result> = (result: Result, firstRow: number) => void;

/** How a back end runs passes over some rows. */
export interface Runner {
  /** Hands over each block's or tile's result, in order on each device. */
  each<Job, Result>(pass: Pass<Job, Result>, job: Job, visit: Visit<Result>): Promise<void>;
  /** Where devices share the rows, the runner of each. */
  readonly shares?: readonly Runner[];
  /** On a device that holds all the rows in one tile. */
  readonly whole?: WholeTile;
}
