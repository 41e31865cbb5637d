import { count, describe, InputError } from '../../../core/errors.js';
import type { Task } from '../../../core/task.js';
import { readWeights } from '../../../data/table.js';
import type { Side } from './bitext.js';
import { IntList } from './int-list.js';
import { MAX_PAIR_WEIGHT, MAX_TOKENS } from './limits.js';

/** The tokens of a source sentence, and those of its translation. */
export type SentencePair = readonly (readonly string[])[];

export interface ParallelCorpus {
  readonly source: Side;
  readonly target: Side;
  readonly weights: Float64Array;
  /** These two list the pairs that were skipped for an empty side, and for a side too long. */
  readonly empty: readonly number[];
  readonly tooLong: readonly number[];
}

class SideBuilder {
  /** An object is faster here than a Map, because JavaScript engines intern its keys. */
  private readonly numbers = Object.create(null) as Record<string, number | undefined>;
  private readonly words: string[] = [];
  private readonly tokens = new IntList();
  private readonly starts = new IntList();

  add(sentence: readonly string[]): void {
    this.starts.push(this.tokens.length);
    for (let i = 0; i < sentence.length; i++)
      this.tokens.push((this.numbers[sentence[i]] ??= this.words.push(sentence[i]) - 1));
  }

  finish(): Side {
    this.starts.push(this.tokens.length);
    return { words: this.words, tokens: this.tokens.toArray(), starts: this.starts.toArray() };
  }
}

function checkPair(pair: unknown, index: number): SentencePair {
  const refuse = (problem: string): never => {
    throw new InputError(
      `Pair ${index} (counted from 0) ${problem}. Give each pair as two arrays of words, ` +
        "such as [['the', 'house'], ['la', 'maison']].",
    );
  };
  if (!Array.isArray(pair)) return refuse(`is ${describe(pair)}`);
  if (pair.length !== 2) refuse(`has ${count(pair.length, 'item')}`);
  for (let side = 0; side < 2; side++) {
    const sentence: unknown = pair[side];
    const name = side === 0 ? 'source' : 'target';
    if (!Array.isArray(sentence)) return refuse(`has ${describe(sentence)} as its ${name}`);
    for (let i = 0; i < sentence.length; i++) {
      if (typeof sentence[i] !== 'string')
        refuse(`has ${describe(sentence[i])} as ${name} token ${i}`);
    }
  }
  return pair as SentencePair;
}

/** Reads the pairs once, and numbers their words. A pair that cannot be used keeps its place. */
export async function readCorpus(
  pairs: Iterable<SentencePair>,
  task: Task,
  sampleWeight?: ArrayLike<number>,
): Promise<ParallelCorpus> {
  if (typeof pairs !== 'object' || typeof pairs?.[Symbol.iterator] !== 'function') {
    throw new InputError(
      `The corpus is ${describe(pairs)}. Pass an iterable of [source, target] tokens.`,
    );
  }
  const [source, target] = [new SideBuilder(), new SideBuilder()];
  const empty: number[] = [];
  const tooLong: number[] = [];
  let index = 0;
  for (const item of pairs) {
    if (index % 1024 === 0) await task.checkpoint();
    const [sourceWords, targetWords] = checkPair(item, index);
    const isEmpty = sourceWords.length === 0 || targetWords.length === 0;
    const isLong = Math.max(sourceWords.length, targetWords.length) > MAX_TOKENS;
    if (isEmpty || isLong) (isEmpty ? empty : tooLong).push(index);
    const isUsed = !isEmpty && !isLong && sampleWeight?.[index] !== 0;
    source.add(isUsed ? sourceWords : []);
    target.add(isUsed ? targetWords : []);
    index++;
  }
  const weights = readWeights(sampleWeight, index, MAX_PAIR_WEIGHT);
  return { source: source.finish(), target: target.finish(), weights, empty, tooLong };
}
