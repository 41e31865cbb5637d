import {
  alignmentErrorRate,
  type GoldLinks,
  type Link,
  type SentencePair,
  type WordAligner,
} from '../../../index.js';
import type { CorpusFile } from '../../files/corpus.js';
import { note, withProgress } from '../../files/terminal.js';
import { amount } from '../text-table.js';
import { logarithmText } from './fast-align.js';
import { warnByLine } from './warnings.js';

/** Links take much more memory than their text, so the pairs are aligned in batches. */
const PAIRS_A_BATCH = 100_000;

/** Probabilities take 24 bytes for each possible link. */
const PAIRS_A_BATCH_WITH_PROBABILITIES = 5000;

interface LinkOptions {
  readonly gold: GoldLinks[];
  readonly withScores?: boolean;
  readonly withProbabilities?: boolean;
  /** This is added to the library's score of each pair. */
  readonly lengthScore?: (pair: SentencePair) => number;
  /** Training has already given the warnings about its own text, so they are not repeated. */
  readonly isTrainingText: boolean;
}

function noteErrorRate(links: Link[][], gold: GoldLinks[]): void {
  const { aer, precision, recall } = alignmentErrorRate(links, gold);
  note(
    `Alignment error rate (AER) ${aer.toFixed(4)}, precision ${precision.toFixed(4)}, ` +
      `recall ${recall.toFixed(4)}, on ${amount(gold.length, 'pair')}`,
  );
}

/** A line of `i-j` links for each line of the corpus. */
export async function* linkLines(
  aligner: WordAligner,
  corpus: CorpusFile,
  { gold, withScores, withProbabilities, lengthScore, isTrainingText }: LinkOptions,
): AsyncGenerator<string> {
  const quiet = { onWarning: (): void => undefined };
  const text = `Aligning ${amount(corpus.length, 'pair')}`;
  const step = withProbabilities ? PAIRS_A_BATCH_WITH_PROBABILITIES : PAIRS_A_BATCH;
  let judged: Link[][] = [];
  for (let first = 0; first < corpus.length; first += step) {
    const pairs = (): Iterable<SentencePair> => corpus.pairs(first, first + step);
    const { links, scores, matrices } = await withProgress(
      () => ({ fraction: first / corpus.length, text }),
      async () => ({
        links: await aligner.align(
          pairs(),
          isTrainingText ? quiet : { onWarning: warnByLine(first) },
        ),
        scores: withScores && (await aligner.score(pairs(), quiet)),
        // The library offers these a pair at a time, which is far slower.
        matrices: withProbabilities && (await aligner['matricesOf'](pairs(), quiet)),
      }),
    );
    judged = judged.concat(links.slice(0, gold.length - judged.length));
    const lineOf = (own: Link[], at: number): string => {
      const line = own
        .map(([i, j]) => `${i}-${j}${matrices ? `:${matrices[at].get(i, j).toFixed(3)}` : ''}`)
        .join(' ');
      if (!scores) return `${line}\n`;
      const score = scores[at] + (lengthScore?.(corpus.pair(first + at)) ?? 0);
      return `${line} ||| ${logarithmText(score)}\n`;
    };
    yield links.map(lineOf).join('');
  }
  if (gold.length > 0) noteErrorRate(judged, gold);
}
