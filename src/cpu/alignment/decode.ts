import type { Bitext, Decoded, Diagonal, FilledTable } from '../../core/alignment.js';
import type { Task } from '../../core/task.js';
import { PairScores } from './pair-scores.js';

/** As in `bestLinks`: scores that differ by less are tied, whatever rounding has made of them. */
const BETTER = 1.00002;

/** The first of the best rows in each column. */
function writeBest(
  { cells, sums, rows, m }: PairScores,
  nulls: number,
  decoded: Decoded,
  first: number,
): void {
  for (let j = 0; j < m; j++) {
    let best = 0;
    for (let row = 1; row < rows; row++)
      if (cells[row * m + j] > BETTER * cells[best * m + j]) best = row;
    decoded.links[first + j] = best - nulls;
    decoded.logSums[first + j] = Math.log(sums[j]);
  }
}

export async function decode(
  bitext: Bitext,
  tables: readonly FilledTable[],
  diagonal: Diagonal | undefined,
  task: Task,
): Promise<Decoded> {
  const { starts } = bitext.generated;
  const tokens = starts[bitext.pairs] - starts[0];
  const decoded = { links: new Int32Array(tokens), logSums: new Float64Array(tokens) };
  const scores = new PairScores(
    bitext,
    tables.map((table) => ({ ...table, shift: 0 })),
    diagonal,
  );
  for (let pair = 0; pair < bitext.pairs; pair++) {
    if (pair % 256 === 0) await task.checkpoint();
    scores.load(pair, bitext.cellStarts[pair]);
    writeBest(scores, bitext.nulls, decoded, starts[pair] - starts[0]);
  }
  return decoded;
}
