import { threads } from '#threads';
import { count, InputError } from '../core/errors.js';
import { mix } from '../core/random.js';
import type { Task } from '../core/task.js';
import type { Grid } from '../data/grid.js';
import type { Reader } from '../data/reader.js';
import { Batches, restated, type Stream } from '../data/stream.js';
import { type Survey, surveyOf } from '../data/survey.js';
import { noWeight, readWeights, summarize, type Table } from '../data/table.js';
import { inView, type View } from '../data/view.js';

interface BatchSurvey extends Survey {
  readonly fingerprint: string;
}

interface StreamRequest {
  readonly task: Task;
  readonly sampleWeight?: ArrayLike<number>;
  readonly ignoresAlpha?: boolean;
  readonly reader: Reader;
  readonly view: View;
}

/** Two hashes, of the values' low and high words. Each step is one-to-one, so one change always shows. */
function fingerprintOf({ values }: Grid): string {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  let low = 0;
  let high = 0;
  for (let at = 0; at < words.length; at += 2) {
    low = mix(low, words[at]);
    high = mix(high, words[at + 1]);
  }
  return `${low} ${high}`;
}

/** An array that threads can read, so that no batch has to be copied for them. */
function allocate(length: number): Float64Array {
  const values = new Float64Array(length);
  return threads?.share(values) ?? values;
}

function changed(how: string): InputError {
  return new InputError(
    `The stream changed between passes: ${how}. Its function must give the same rows in the ` +
      'same order at each call, from a new iterator: open the file or call the generator inside it.',
  );
}

/** A stream that has been read once, and so is known to be sound. Later passes must agree with that. */
export class SurveyedStream {
  readonly parts: BatchSurvey[] = [];
  private readonly batches: Batches;
  private readonly sampleWeight?: Float64Array;
  private weights?: Float64Array;
  private rows = 0;

  private constructor(
    stream: Stream,
    private readonly request: StreamRequest,
  ) {
    const { sampleWeight, reader, task } = request;
    this.batches = new Batches(stream, reader, task, allocate);
    this.sampleWeight = sampleWeight && readWeights(sampleWeight, sampleWeight.length);
  }

  static async of(stream: Stream, request: StreamRequest): Promise<SurveyedStream> {
    const { sampleWeight } = request;
    const surveyed = new SurveyedStream(stream, request);
    const rows = await surveyed.batches.read(async (grid, firstRow) => {
      surveyed.parts.push(await surveyed.survey(grid, firstRow));
    });
    if (rows === 0) {
      throw new InputError(
        'The stream is empty. Its function must give at least one row, from a new iterator at each call.',
      );
    }
    if (sampleWeight && sampleWeight.length !== rows) readWeights(sampleWeight, rows);
    if (surveyed.parts.every(({ summary }) => summary.weightedRows === 0)) {
      if (sampleWeight) throw noWeight();
      // If every pixel is transparent, each weighs 1.
      return SurveyedStream.of(stream, { ...request, ignoresAlpha: true });
    }
    surveyed.rows = rows;
    return surveyed;
  }

  /** Reads the stream again. */
  async read(
    visit: (table: Table, part: number, firstRow: number) => Promise<void>,
  ): Promise<void> {
    let part = 0;
    const wrongCount = (now: number | string): InputError =>
      changed(`it had ${count(this.rows, 'row')}, and now has ${now}`);
    const rows = await this.batches.read(async (grid, firstRow) => {
      const end = firstRow + grid.rows;
      if (end > this.rows) throw wrongCount('more');
      const { summary, fingerprint } = this.parts[part];
      if (grid.rows < summary.rows) throw wrongCount(end);
      if (fingerprintOf(grid) !== fingerprint) {
        throw changed(`among rows ${firstRow} to ${end - 1} (counted from 0), some differ`);
      }
      const weights = this.weightsOf(grid, firstRow);
      const { values, rowScales } = await this.inView(grid);
      await visit({ ...summary, values, rowScales, weights }, part++, firstRow);
    });
    if (rows < this.rows) throw wrongCount(rows);
  }

  /** A batch is filled anew each time, so it is scaled where it lies. */
  private inView(batch: Grid): Promise<Grid> {
    return inView(batch, this.request.view, this.request.task, batch.values as Float64Array);
  }

  /** The batch's part of `sampleWeight`, or else its pixels' alphas. */
  private givenWeights({ rows, weights }: Grid, firstRow: number): Float64Array | undefined {
    if (this.sampleWeight) return this.sampleWeight.subarray(firstRow, firstRow + rows);
    return this.request.ignoresAlpha ? undefined : weights;
  }

  private weightsOf(grid: Grid, firstRow: number): Float64Array {
    // No batch is longer than the first.
    this.weights ??= allocate(grid.rows).fill(1);
    this.weights.set(this.givenWeights(grid, firstRow) ?? []);
    return this.weights.subarray(0, grid.rows);
  }

  private async survey(grid: Grid, firstRow: number): Promise<BatchSurvey> {
    const { sampleWeight } = this;
    const { task } = this.request;
    const fingerprint = fingerprintOf(grid);
    const weights = this.givenWeights(grid, firstRow);
    if (sampleWeight && firstRow + grid.rows > sampleWeight.length) {
      throw new InputError(
        `sampleWeight has ${count(sampleWeight.length, 'value')}, but the stream has more rows. ` +
          'Give one weight for each row of the whole stream.',
      );
    }
    const isWeightless = weights?.every((weight) => weight === 0);
    const table = await this.inView(grid)
      .then((rows) => summarize(rows, isWeightless ? undefined : weights, task))
      .catch((error: unknown) => {
        throw restated(error, firstRow);
      });
    const { summary, frame } = surveyOf(table);
    return {
      summary: isWeightless ? { ...summary, weightedRows: 0, totalWeight: 0 } : summary,
      frame,
      fingerprint,
    };
  }
}
