import { LIMITS } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import type { Corpus } from './corpus/corpus.js';
import { indexPositions } from './corpus/position-index.js';
import type { Vocabulary } from './corpus/vocabulary.js';
import { type Link, LinkList, symmetrize } from './links.js';
import {
  directionOf,
  isMutual,
  type Learned,
  positionValues,
  priorsOf,
  uniformPrior,
} from './models/parameters.js';
import {
  type Bitext,
  type Decoded,
  type Direction,
  type Engine,
  type FilledTable,
  type Side,
  waysOf,
} from './models/types.js';
import type { AlignerSettings } from './options.js';

/** For `'posterior'`: what the product of a link's two posteriors must exceed. */
const THRESHOLD = 0.1;

/** A text's links and scores in one direction. */
export class Decoding {
  /** The word that cannot be placed, if any: Models 1 and 2 know nothing of an unseen one. */
  private readonly lost: number;

  constructor(
    readonly text: Direction,
    private readonly decoded: Decoded,
    private readonly reverse: boolean,
    private readonly model: AlignerSettings['model'],
  ) {
    this.lost = model === 'ibm1' || model === 'ibm2' ? text.generated.words.length - 1 : -1;
  }

  /** Adds a pair's best links, source-first. */
  addLinks(pair: number, list: LinkList): void {
    const { tokens, starts } = this.text.generated;
    for (let token = starts[pair], j = 0; token < starts[pair + 1]; token++, j++) {
      const i = this.decoded.links[token];
      if (i < 0 || tokens[token] === this.lost) continue;
      if (this.reverse) list.add(j, i);
      else list.add(i, j);
    }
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

/** Each pair's links, from those of one direction or of both. */
export async function mergedLinks(
  [first, second]: readonly Decoding[],
  { heuristic }: AlignerSettings,
  task: Task,
): Promise<Link[][]> {
  const list = new LinkList(2 * LIMITS.tokens);
  const linksOf = (pair: number): Link[] => {
    first.addLinks(pair, list);
    if (!second) return list.take();
    if (heuristic === 'posterior') {
      // Each word has kept its best link, if that passed the threshold.
      second.addLinks(pair, list);
      list.sortWithoutRepeats();
      return list.take();
    }
    const forward = list.take();
    second.addLinks(pair, list);
    return symmetrize(forward, list.take(), heuristic);
  };
  const links: Link[][] = [];
  for (let pair = 0; pair < first.text.pairs; pair++) {
    if (pair % 1024 === 0) await task.checkpoint();
    links.push(linksOf(pair));
  }
  return links;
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
