import {
  type Bitext,
  type Decoded,
  type Direction,
  type Engine,
  type FilledTable,
  lengthOf,
  type Side,
  waysOf,
} from '../../core/alignment.js';
import type { Task } from '../../core/task.js';
import type { Corpus } from '../../data/corpus.js';
import { indexPositions } from '../../data/position-index.js';
import {
  directionOf,
  isMutual,
  type Learned,
  positionValues,
  priorsOf,
  uniformPrior,
} from './learned.js';
import { type Link, symmetrize } from './links.js';
import type { AlignerSettings } from './options.js';
import type { Vocabulary } from './vocabulary.js';

/** For `'posterior'`: what the product of a link's two posteriors must exceed. */
const THRESHOLD = 0.1;

/** A text's links and scores in one direction. */
export class Decoding {
  constructor(
    readonly text: Direction,
    private readonly decoded: Decoded,
    private readonly reverse: boolean,
    private readonly model: AlignerSettings['model'],
  ) {}

  /** The given position of a pair's token j, or −1. */
  linkOf(pair: number, j: number): number {
    const { tokens, starts, words } = this.text.generated;
    const token = starts[pair] + j;
    // Models 1 and 2 cannot place an unseen word.
    const isLost =
      tokens[token] === words.length - 1 && (this.model === 'ibm1' || this.model === 'ibm2');
    return isLost ? -1 : this.decoded.links[token];
  }

  /** A pair's best links, source-first. */
  linksOf(pair: number): Link[] {
    const links: Link[] = [];
    for (let j = 0; j < lengthOf(this.text.generated, pair); j++) {
      const i = this.linkOf(pair, j);
      if (i >= 0) links.push(this.reverse ? [j, i] : [i, j]);
    }
    return links;
  }

  /** A pair's log-probability. −Infinity for a skipped one. */
  scoreOf(pair: number): number {
    const { starts } = this.text.generated;
    if (starts[pair] === starts[pair + 1]) return -Infinity;
    let score = this.model === 'ibm1' ? uniformPrior(this.text, pair) : 0;
    for (let token = starts[pair]; token < starts[pair + 1]; token++)
      score += this.decoded.logSums[token];
    return score;
  }
}

/** A pair's links, from those of one direction or of both. */
export function mergedLinks(
  [first, second]: readonly Decoding[],
  pair: number,
  { heuristic }: AlignerSettings,
): Link[] {
  if (!second) return first.linksOf(pair);
  if (heuristic !== 'posterior')
    return symmetrize(first.linksOf(pair), second.linksOf(pair), heuristic);
  // Each word has kept its best link, if that passed the threshold.
  const links = first.linksOf(pair);
  for (let i = 0; i < lengthOf(first.text.given, pair); i++) {
    const j = second.linkOf(pair, i);
    if (j >= 0 && first.linkOf(pair, j) !== i) links.push([i, j]);
  }
  return links.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
}

/** The side with the model's numbers for its words. The last word stands for all unseen ones. */
function renumbered(side: Side, vocabulary: Vocabulary): Side {
  const numbers = Int32Array.from(side.words, (word) => vocabulary.numberOf(word));
  const tokens = new Int32Array(side.tokens.length);
  for (let token = 0; token < tokens.length; token++) tokens[token] = numbers[side.tokens[token]];
  return { words: vocabulary.words.concat(''), tokens, starts: side.starts };
}

/** Decodes any text, in each direction that a run has learned. */
export async function decodeCorpus(
  engine: Engine,
  corpus: Corpus,
  learned: Learned,
  settings: AlignerSettings,
  task: Task,
): Promise<Decoding[]> {
  const { reverse, lexicon, positions } = learned;
  const direction = directionOf(corpus, reverse, settings);
  const text = {
    ...direction,
    given: renumbered(direction.given, lexicon.given),
    generated: renumbered(direction.generated, lexicon.generated),
  };
  const decoded = await engine.decode(text, {
    words: lexicon.table,
    positions:
      positions &&
      (async (batch: Bitext): Promise<FilledTable> => {
        const { entryOf, shapes } = await indexPositions(batch, task);
        return { entryOf, values: positionValues(positions, shapes, batch.nulls) };
      }),
    priors: priorsOf(settings, learned),
    threshold: isMutual(settings) && settings.heuristic === 'posterior' ? THRESHOLD : undefined,
  });
  return waysOf(text).map(
    (way, k) => new Decoding(way, decoded[k], reverse || k > 0, settings.model),
  );
}
