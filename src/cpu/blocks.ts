import type { Block } from '../core/jobs.js';
import type { Values } from '../data/grid.js';

export type Loop<Job, Result> = (block: Block, job: Job) => Result;

export interface WeightedValues {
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

/** What threads need of a pass. */
export interface NamedLoop<Job, Result> {
  readonly name: string;
  readonly plain: Loop<Job, Result>;
}

/** A message to a thread, which answers with each block's result. */
export interface ThreadOrder {
  readonly pass: string;
  readonly rows: WeightedValues;
  readonly job: unknown;
  readonly span: Span;
}

/** Other threads that can run loops. They give the bits that this one would. */
export interface Threads {
  readonly count: number;
  /** Whether they have started, and so cost nothing more to use. */
  readonly awake: boolean;
  /** False on one core, and where threads are forbidden. */
  readonly usable: boolean;
  /** The values where every thread can read them: a copy, unless they are there already. */
  share<Numbers extends Values>(values: Numbers): Numbers;
  /** Takes back a copy that `share` made. */
  recycle(copy: Values): void;
  run<Job, Result>(
    pass: NamedLoop<Job, Result>,
    rows: WeightedValues,
    job: Job,
    span: Span,
  ): Promise<Result[]>;
}

/** The loop's result for each block of the span. */
export function runBlocks<Job, Result>(
  loop: Loop<Job, Result>,
  { columns, values, weights }: WeightedValues,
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
