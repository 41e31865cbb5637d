/// <reference lib="es2018.asynciterable" preserve="true" />
import { isList } from '../core/arrays.js';
import { count, describe, InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import type { FlatData, HostData, MatrixLike } from './forms.js';
import { type Grid, RowError } from './grid.js';
import { iteratorMethod } from './iterator-method.js';
import type { Reader } from './reader.js';

type Chunks = Iterable<HostData> | AsyncIterable<HostData>;

/** Gives the same rows anew at each call, in chunks of any size and of any form of data. */
export type Stream = () => Chunks | PromiseLike<Chunks>;

/** A batch takes up to 16 MiB. Wide rows get more, so that the batches' summaries stay few. */
function batchRows(columns: number): number {
  return Math.max(Math.min(Math.floor(2 ** 21 / columns), 2 ** 17), 1024);
}

/** Like `for await`, but an abort need not wait for a source that has stalled. */
async function eachChunk(
  stream: Stream,
  task: Task,
  visit: (chunk: unknown) => Promise<void>,
): Promise<void> {
  const chunks = await task.unlessAborted(stream());
  const iterator = iteratorMethod(chunks)?.();
  if (!iterator) {
    throw new InputError(
      `The stream's function returned ${describe(chunks)}. Return an array, a generator or an ` +
        'async iterable of chunks of data.',
    );
  }
  const close = async (): Promise<unknown> => iterator.return?.();
  try {
    for (;;) {
      await task.checkpoint();
      const { done, value } = await task.unlessAborted(iterator.next());
      if (done) return;
      await visit(await task.unlessAborted(value));
    }
  } catch (error) {
    // The first error says more than one from closing.
    await task.unlessAborted(close()).catch(() => undefined);
    throw error;
  }
}

function isEmpty(chunk: unknown): boolean {
  if (isList(chunk)) return chunk.length === 0;
  const { rows, data } = (chunk ?? {}) as Partial<MatrixLike & FlatData>;
  return rows === 0 || data?.length === 0;
}

/** Makes an error about the rows from `firstRow` on name its place in the whole stream. */
export function restated(error: unknown, firstRow: number): unknown {
  if (error instanceof RowError) return new InputError(error.countedFrom(firstRow));
  if (!(error instanceof InputError)) return error;
  return new InputError(`In the stream's chunk at row ${firstRow}: ${error.message}`);
}

/**
 * Cuts a stream into batches of one size, in one array. So its results do not depend on its
 * chunks, tiny chunks cost no launch each, and a source may refill the array that it yielded.
 */
export class Batches {
  private columns = 0;
  private values?: Float64Array;
  /** Only once a chunk has brought weights of its own. */
  private weights?: Float64Array;

  constructor(
    private readonly stream: Stream,
    private readonly reader: Reader,
    private readonly task: Task,
    private readonly allocate: (length: number) => Float64Array,
  ) {}

  /** Reads the stream once, and returns its number of rows. A batch lasts until `visit` ends. */
  async read(visit: (batch: Grid, firstRow: number) => Promise<void>): Promise<number> {
    let [firstRow, filled] = [0, 0];
    const flush = async (): Promise<void> => {
      const { columns } = this;
      const values = (this.values as Float64Array).subarray(0, filled * columns);
      const weights = this.weights?.subarray(0, filled);
      await visit({ rows: filled, columns, values, weights }, firstRow);
      [firstRow, filled] = [firstRow + filled, 0];
    };
    await eachChunk(this.stream, this.task, async (chunk) => {
      if (isEmpty(chunk)) return;
      const { rows, columns, values, weights } = await this.gridOf(chunk, firstRow + filled);
      const most = batchRows(columns);
      this.values ??= this.allocate(most * columns);
      for (let first = 0; first < rows; ) {
        const end = Math.min(first + most - filled, rows);
        this.values.set(values.subarray(first * columns, end * columns), filled * columns);
        if (weights)
          (this.weights ??= new Float64Array(most).fill(1)).set(
            weights.subarray(first, end),
            filled,
          );
        else this.weights?.fill(1, filled, filled + end - first);
        filled += end - first;
        first = end;
        if (filled === most) await flush();
      }
    });
    if (filled > 0) await flush();
    return firstRow;
  }

  private async gridOf(chunk: unknown, firstRow: number): Promise<Grid> {
    const grid = await this.reader.read(chunk, this.task, firstRow).catch((error: unknown) => {
      throw restated(error, firstRow);
    });
    this.columns ||= grid.columns;
    if (grid.columns === this.columns) return grid;
    throw new InputError(
      `Row ${firstRow} of the stream (counted from 0) has ${count(grid.columns, 'value')}, but ` +
        `earlier rows had ${this.columns}. Give every row the same columns.`,
    );
  }
}
