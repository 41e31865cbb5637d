import { findAhead } from '#aligner-threads';
import type { Task } from '../../core/task.js';
import {
  type DirectedCorpus,
  eachDirection,
  inBatches,
  lengthOf,
  type Side,
} from './corpus/bitext.js';
import type { ParallelCorpus } from './corpus/corpus.js';
import { MAX_TOKENS } from './corpus/limits.js';
import type { Vocabulary } from './corpus/vocabulary.js';
import { findWordPairs } from './corpus/word-index.js';
import { type Link, LinkList, symmetrize } from './links.js';
import {
  type AlignmentModel,
  directionOf,
  isJoint,
  priorsOf,
  uniformPrior,
} from './models/parameters.js';
import { sheetFor } from './models/stems.js';
import type { AlignmentEngine, TokenLinks } from './models/types.js';
import type { AlignerSettings } from './options.js';

/** The `'posterior'` heuristic keeps a link if the product of its two posteriors exceeds this. */
const THRESHOLD = 0.1;

/** `'best'` makes a table for this many cells at a time, so that it fits on any device. */
const TABLE_CELLS = 2 ** 25;

/** A text's links and scores in one direction. */
export class Decoding {
  /** Models 1 and 2 cannot link an unseen word. This is its number for them, and otherwise −1. */
  private readonly lost: number;

  constructor(
    readonly text: DirectedCorpus,
    private readonly decoded: TokenLinks,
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

  /** Multiplies a matrix, with a row for each source word, by a pair's posteriors. */
  weighByPosteriors(pair: number, matrix: Float64Array): void {
    const { given, generated } = this.text;
    const [n, m] = [lengthOf(given, pair), lengthOf(generated, pair)];
    const cells = this.decoded.posteriors?.get(generated.starts[pair]);
    for (let i = 0; cells && i < n; i++) {
      for (let j = 0; j < m; j++)
        matrix[this.reverse ? j * n + i : i * m + j] *= Math.min(cells[i * m + j], 1);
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

/** Returns each pair's links. If there are two directions, the heuristic merges them. */
export async function mergedLinks(
  [first, second]: readonly Decoding[],
  { heuristic }: AlignerSettings,
  task: Task,
): Promise<Link[][]> {
  const list = new LinkList(2 * MAX_TOKENS);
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
  engine: AlignmentEngine,
  corpus: ParallelCorpus,
  learned: AlignmentModel,
  settings: AlignerSettings,
  task: Task,
  keepsPosteriors?: boolean,
): Promise<Decoding[]> {
  const { reverse, lexicon, positions } = learned;
  const directed = directionOf(corpus, reverse, settings);
  const { counts } = lexicon.table;
  // To `'best'`, an unseen word still has stems and a spelling, so it keeps its own number.
  const text = counts
    ? directed
    : {
        ...directed,
        given: renumbered(directed.given, lexicon.given),
        generated: renumbered(directed.generated, lexicon.generated),
      };
  const decoded = eachDirection(text).map(({ generated: { tokens } }) => ({
    links: new Int32Array(tokens.length),
    logSums: new Float64Array(tokens.length),
    posteriors: keepsPosteriors ? new Map<number, Float64Array>() : undefined,
  }));
  const threshold = isJoint(settings) && settings.heuristic === 'posterior' ? THRESHOLD : undefined;
  const priors = priorsOf(settings, learned);
  const model = { words: lexicon.table, positions, priors, threshold };
  if (counts) {
    const batches = inBatches(text, TABLE_CELLS);
    const next = findAhead(batches, task);
    const stems = await lexicon.stemTables(counts, task);
    const query = stems.query([text.given.words, text.generated.words]);
    for (const batch of batches) {
      const pairs = await (next?.() ?? findWordPairs(batch, task));
      const sheet = sheetFor(pairs);
      await stems.fill(query, sheet, task);
      const words = { ...pairs, probabilities: sheet.probabilities };
      await engine.decode(batch, { ...model, words }, decoded);
    }
  } else await engine.decode(text, model, decoded);
  return eachDirection(text).map(
    (direction, k) => new Decoding(direction, decoded[k], reverse || k > 0, settings.model),
  );
}
