import { range } from '../../core/arrays.js';
import type { MissingOptions } from '../../formats/missing.js';
import { freeName, RESULTS } from '../../formats/names.js';
import { completeRows, pick } from '../../formats/rows.js';
import { type FlatRows, type Labeller, rowCount } from '../files/data-file.js';

export const JSON_LINES = /\.(jsonl|ndjson)$/i;

/** What `--out` adds to a batch of rows. */
export interface Results<Batch> {
  readonly batch: Batch;
  /** The batch's numbers, with the model's guesses in its missing cells if they are imputed. */
  readonly filled: FlatRows;
  /** Each row's cluster, probability and, if asked, log density. One that it lacks is undefined. */
  readonly results: (number | undefined)[][];
}

export interface ResultOptions {
  readonly missing: MissingOptions['missing'];
  readonly withScores: boolean;
}

/** The names of the added columns, beside those that are `taken`. */
export function resultNames(taken: readonly string[], withScores: boolean): string[] {
  return RESULTS.slice(0, withScores ? 3 : 2).map((name) => freeName(name, new Set(taken)));
}

export function rounded(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}

export async function* withResults<Batch extends FlatRows>(
  batches: AsyncIterable<Batch>,
  labeller: Labeller,
  { missing, withScores }: ResultOptions,
): AsyncGenerator<Results<Batch>> {
  let first = 0;
  for await (const batch of batches) {
    const filled = missing === 'impute' ? await labeller.impute(batch) : batch;
    const complete = missing === 'marginalize' ? range(rowCount(batch)) : completeRows(filled);
    const none = Array<undefined>(withScores ? 3 : 2).fill(undefined);
    const results = Array<(number | undefined)[]>(rowCount(batch)).fill(none);
    if (complete.length > 0) {
      const picked = pick(filled, complete);
      const { labels, probabilities } = await labeller.assign(picked, first);
      const scores = withScores && (await labeller.score(picked));
      complete.forEach((row, at) => {
        results[row] = [labels[at], labels[at] < 0 ? undefined : rounded(probabilities[at], 6)];
        if (scores) results[row].push(rounded(scores[at], 6));
      });
    }
    first += complete.length;
    yield { batch, filled, results };
  }
}
