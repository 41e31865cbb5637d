import type { Block, Cost } from '../core/passes.js';
import type { Tile } from '../gpu/tile.js';

/** One computation over consecutive rows, in the form that each kind of back end runs. */
export interface Pass<Job, Result> {
  cost(job: Job): Cost;
  reference(block: Block, job: Job): Result;
  cpu(block: Block, job: Job): Result;
  gpu(tile: Tile, job: Job): Promise<Result>;
}

/** Runs a pass over all of some rows, handing over each block's or tile's result in order. */
export type RunPass = <Job, Result>(
  pass: Pass<Job, Result>,
  job: Job,
  visit: (result: Result, firstRow: number) => void,
) => Promise<void>;
