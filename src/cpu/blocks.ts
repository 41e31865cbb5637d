import type { Block } from '../core/passes.js';
import type { Values } from '../data/grid.js';

export type Loop<Job, Result> = (block: Block, job: Job) => Result;

export interface WeightedRows {
  readonly columns: number;
  readonly values: Values;
  readonly weights: Float64Array;
}

/** The rows from `first` to `end`, to be taken `step` at a time. */
export interface Span {
  readonly first: number;
  readonly end: number;
  readonly step: number;
}

/** Other threads that can run loops. They give the bits that this one would. */
export interface Threads {
  readonly count: number;
  /** Whether they have started, and so cost nothing more to use. */
  readonly awake: boolean;
  knows(loop: Loop<never, unknown>): boolean;
  /** The values where every thread can read them: a copy, unless they are there already. */
  share<Numbers extends Values>(values: Numbers): Numbers;
  /** Takes back a copy that `share` made. */
  recycle(copy: Values): void;
  run<Job, Result>(
    loop: Loop<Job, Result>,
    rows: WeightedRows,
    job: Job,
    span: Span,
  ): Promise<Result[]>;
}

/** The loop's result for each block of the span. */
export function runBlocks<Job, Result>(
  loop: Loop<Job, Result>,
  { columns, values, weights }: WeightedRows,
  job: Job,
  { first, end, step }: Span,
): Result[] {
  const results: Result[] = [];
  for (let top = first; top < end; top += step) {
    const rows = Math.min(step, end - top);
    const source = values.subarray(top * columns, (top + rows) * columns);
    // Loops that only ever meet one kind of array run faster.
    const wide = source instanceof Float32Array ? new Float64Array(source) : source;
    results.push(
      loop({ rows, columns, values: wide, weights: weights.subarray(top, top + rows) }, job),
    );
  }
  return results;
}
