import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import type { Store } from '../../../gpu/runtime/store.js';
import { lookUpWords } from '../../../kernels/portable/alignment/compiled.js';
import { emptyColumns, type PairBatch, usedPairs } from '../corpus/bitext.js';
import { axisWords } from '../corpus/word-index.js';
import type { WordPairs } from '../corpus/word-pairs.js';
import { PAGE, pagesFor, uploadPlaces } from './pages.js';

/** The word pairs that a table has. */
export type DeviceWords = Record<keyof WordPairs, Tensor>;

export async function uploadWords(
  store: Store,
  { rowStarts, columnOf }: WordPairs,
): Promise<DeviceWords> {
  // Unseen words get one more row, which is empty.
  const starts = new Int32Array(rowStarts.length + 1).fill(columnOf.length);
  starts.set(rowStarts);
  return {
    columnOf: await store.copy(columnOf, pagesFor(columnOf.length)),
    rowStarts: await uploadPlaces(store, starts),
  };
}

export interface DeviceText {
  /** The words of a batch's rows, followed by those of its columns. */
  readonly words: Tensor;
  /** For each pair: its first cell, its number of columns, and where its words begin on each side. */
  readonly lines: Tensor;
}

export async function uploadText(store: Store, batch: PairBatch): Promise<DeviceText> {
  const rows = axisWords(batch.given, batch.pairs, batch.nulls);
  const columns = axisWords(batch.generated, batch.pairs, emptyColumns(batch));
  const words = new Float32Array(rows.words.length + columns.words.length);
  words.set(rows.words);
  words.set(columns.words, rows.words.length);
  const used = usedPairs(batch);
  const lines = new Float32Array(4 * used.length);
  used.forEach((pair, k) => {
    const [first, end] = [columns.starts[pair], columns.starts[pair + 1]];
    lines.set(
      [batch.cellStarts[pair], end - first, rows.starts[pair], rows.words.length + first],
      4 * k,
    );
  });
  return {
    words: await store.copy(words, [words.length]),
    lines: await store.copy(lines, [used.length, 4]),
  };
}

/** A value for each entry of a table, and one for the word pairs that it lacks. */
export interface WordValues extends DeviceWords {
  readonly values: Tensor;
  readonly missing: number;
}

/**
 * Writes each cell's value. The device searches for it, which spares the host a cache miss for each
 * cell.
 */
export function launchLookUp(
  gpu: Commands,
  output: Tensor,
  { values, columnOf, rowStarts, missing }: WordValues,
  { words, lines }: DeviceText,
  pairOfCell: Tensor,
): Tensor {
  const args = [values, columnOf, rowStarts, words, pairOfCell, lines, missing] as const;
  return gpu.launchInto(output, lookUpWords, { page: PAGE }, ...args);
}
