import { count, describe, InputError } from '../../../core/errors.js';
import type { Task } from '../../../core/task.js';
import { readWeights } from '../../../data/table.js';
import type { Side } from './bitext.js';
import { IntList } from './int-list.js';
import { MAX_PAIR_WEIGHT, MAX_TOKENS } from './limits.js';
import { tokenize } from './tokenize.js';
import { formOf, type WordForm } from './word-forms.js';

/** The tokens of a source sentence, and those of its translation. */
export type SentencePair = readonly (readonly string[])[];

/** A source sentence and its translation, each as a string or as tokens. */
export type TextPair = readonly (string | readonly string[])[];

/** A source word, a target word, and how many sightings the entry counts as. */
export type DictionaryEntry = readonly (string | number)[];

/** A pair of words as a row and a column of a table, and its weight. */
export type Hint = readonly [number, number, number];

/** What only training reads along with its pairs. */
interface Extras {
  readonly sampleWeight?: ArrayLike<number>;
  readonly dictionary?: readonly DictionaryEntry[];
  /** Source and target words that are to keep their numbers. */
  readonly known?: readonly (readonly string[])[];
}

export interface ParallelCorpus {
  readonly source: Side;
  readonly target: Side;
  readonly weights: Float64Array;
  /** These two list the pairs that were skipped for an empty side, and for a side too long. */
  readonly empty: readonly number[];
  readonly tooLong: readonly number[];
  readonly hints: readonly Hint[];
}

class SideBuilder {
  /** Whether any of its sentences came as a string. */
  isRaw = false;
  /** An object is faster here than a Map, because JavaScript engines intern its keys. */
  private readonly numbers = Object.create(null) as Record<string, number | undefined>;
  private readonly forms = new Map<string, number>();
  private readonly words: string[] = [];
  private readonly tokens = new IntList();
  private readonly starts = new IntList();

  constructor(
    private readonly form: WordForm,
    known: readonly string[] = [],
  ) {
    for (const word of known) this.numberOfForm(word);
  }

  numberOf(token: string): number {
    return (this.numbers[token] ??= this.numberOfForm(formOf(token, this.form)));
  }

  /** A dictionary's phrase is cut as the sentences were, or its words would match none of theirs. */
  numbersOf(phrase: string): number[] {
    const tokens = this.isRaw ? cut(phrase) : phrase.trim().split(/\s+/);
    return tokens.map((token) => this.numberOf(token));
  }

  add(sentence: readonly string[]): void {
    this.starts.push(this.tokens.length);
    for (let i = 0; i < sentence.length; i++) this.tokens.push(this.numberOf(sentence[i]));
  }

  finish(): Side {
    this.starts.push(this.tokens.length);
    return { words: this.words, tokens: this.tokens.toArray(), starts: this.starts.toArray() };
  }

  private numberOfForm(word: string): number {
    if (!this.forms.has(word)) this.forms.set(word, this.words.push(word) - 1);
    return this.forms.get(word) as number;
  }
}

function cut(text: string): string[] {
  return tokenize(text).map(({ token }) => token);
}

function tokensOf(pair: unknown, index: number): SentencePair {
  const refuse = (problem: string): never => {
    throw new InputError(
      `Pair ${index} (counted from 0) ${problem}. Give each pair as two strings, or as two arrays of words, ` +
        "such as [['the', 'house'], ['la', 'maison']].",
    );
  };
  if (!Array.isArray(pair)) return refuse(`is ${describe(pair)}`);
  if (pair.length !== 2) refuse(`has ${count(pair.length, 'item')}`);
  return [0, 1].map((side) => {
    const sentence: unknown = pair[side];
    if (typeof sentence === 'string') return cut(sentence);
    const name = side === 0 ? 'source' : 'target';
    if (!Array.isArray(sentence)) return refuse(`has ${describe(sentence)} as its ${name}`);
    for (let i = 0; i < sentence.length; i++) {
      if (typeof sentence[i] !== 'string')
        refuse(`has ${describe(sentence[i])} as ${name} token ${i}`);
    }
    return sentence as string[];
  });
}

/** Each word of a phrase is paired with each word of its translation, and they share the weight. */
function hintsOf(dictionary: readonly DictionaryEntry[], sides: readonly SideBuilder[]): Hint[] {
  const hints: Hint[] = [];
  for (const entry of dictionary) {
    const [rows, columns] = sides.map((side, k) =>
      side.numbersOf(entry[k] as string).map((number) => number + 1),
    );
    const weight = Number(entry[2] ?? 1) / Math.max(rows.length, columns.length);
    for (const row of rows) for (const column of columns) hints.push([row, column, weight]);
  }
  return hints;
}

/** Reads the pairs once, and numbers their words. A pair that cannot be used keeps its place. */
export async function readCorpus(
  pairs: Iterable<TextPair>,
  task: Task,
  form: WordForm,
  { sampleWeight, dictionary = [], known = [] }: Extras = {},
): Promise<ParallelCorpus> {
  if (typeof pairs !== 'object' || typeof pairs?.[Symbol.iterator] !== 'function') {
    throw new InputError(
      `The corpus is ${describe(pairs)}. Pass an iterable of [source, target] pairs.`,
    );
  }
  const [source, target] = [0, 1].map((side) => new SideBuilder(form, known[side]));
  const empty: number[] = [];
  const tooLong: number[] = [];
  let index = 0;
  for (const item of pairs) {
    if (index % 1024 === 0) await task.checkpoint();
    const [sourceWords, targetWords] = tokensOf(item, index);
    source.isRaw ||= typeof item[0] === 'string';
    target.isRaw ||= typeof item[1] === 'string';
    const isEmpty = sourceWords.length === 0 || targetWords.length === 0;
    const isLong = Math.max(sourceWords.length, targetWords.length) > MAX_TOKENS;
    if (isEmpty || isLong) (isEmpty ? empty : tooLong).push(index);
    const isUsed = !isEmpty && !isLong && sampleWeight?.[index] !== 0;
    source.add(isUsed ? sourceWords : []);
    target.add(isUsed ? targetWords : []);
    index++;
  }
  const weights = readWeights(sampleWeight, index, MAX_PAIR_WEIGHT);
  const hints = hintsOf(
    dictionary.filter((entry) => entry[2] !== 0),
    [source, target],
  );
  return { source: source.finish(), target: target.finish(), weights, empty, tooLong, hints };
}
