import type { Block, ExactSums, ReassignJob } from '../core/jobs.js';
import type { Task } from '../core/task.js';
import { type GridValues, rowsBetween, scaleRows, type Values } from '../data/grid.js';
import { type Bounds, entriesBetween } from './bounds.js';

export type Loop<Job, Result> = (block: Block, job: Job) => Result;

export interface WeightedValues extends GridValues {
  readonly weights: Float64Array;
  readonly bounds?: Bounds;
}

export interface BoundedRows extends WeightedValues {
  readonly bounds: Bounds;
}

/** The ways to run a pass on the CPU. */
export interface CpuForms<Job, Result> {
  /** A few lines of ml-matrix. */
  readonly reference: Loop<Job, Result>;
  /** Float64 loops, for where WebAssembly is missing or forbidden. */
  readonly plain: Loop<Job, Result>;
  /** WebAssembly with vector instructions. A pass without this form runs its plain one. */
  readonly wasm?: (block: WeightedValues, job: Job) => Result;
}

export type Form = keyof CpuForms<unknown, unknown>;

/** The rows from `first` to `end`, to be taken `step` at a time. */
export interface Span {
  readonly first: number;
  readonly end: number;
  readonly step: number;
  readonly form: Form;
}

/** What threads need of a pass. */
export interface NamedLoop<Job, Result> extends CpuForms<Job, Result> {
  readonly name: string;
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
  /**
   * Only where threads share memory: sums all the rows with this thread's help, and with no messages
   * after the bounds' first pass. It returns nothing if a thread has failed.
   */
  sumTogether?(
    pass: NamedLoop<ReassignJob, ExactSums>,
    rows: BoundedRows,
    job: ReassignJob,
    span: Span,
    task: Task,
  ): Promise<ExactSums | undefined>;
}

/** The rows from `first` to `end`, not copied. */
function blockOf(rows: WeightedValues, first: number, end: number): WeightedValues {
  const { columns, weights, bounds } = rows;
  return {
    ...rowsBetween(rows, first, end),
    weights: weights.subarray(first, end),
    bounds: bounds && { ...bounds, entries: entriesBetween(bounds.entries, columns, first, end) },
  };
}

/** Loops that only ever meet one kind of array run faster. */
function widened(block: WeightedValues): Block {
  const { columns, values, rowScales, weights } = block;
  const wide = values instanceof Float32Array || rowScales ? new Float64Array(values) : values;
  scaleRows(wide, block);
  return { rows: weights.length, columns, values: wide, weights };
}

/** The pass's result for each block of the span. */
export function runBlocks<Job, Result>(
  { reference, plain, wasm }: CpuForms<Job, Result>,
  rows: WeightedValues,
  job: Job,
  { first, end, step, form }: Span,
): Result[] {
  const loop = form === 'reference' ? reference : plain;
  const results: Result[] = [];
  for (let top = first; top < end; top += step) {
    const block = blockOf(rows, top, Math.min(top + step, end));
    results.push(form === 'wasm' && wasm ? wasm(block, job) : loop(widened(block), job));
  }
  return results;
}
