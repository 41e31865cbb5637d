import { count, describe, InputError } from '../../../core/errors.js';
import { LIMITS } from '../../../core/limits.js';
import type { Task } from '../../../core/task.js';
import { readWeights } from '../../../data/table.js';
import { type Bitext, type Direction, emptyColumns, lengthOf, type Side } from '../models/types.js';
import { IntList } from './int-list.js';

/** The tokens of a source sentence, and those of its translation. */
export type SentencePair = readonly (readonly string[])[];

export interface Corpus {
  readonly source: Side;
  readonly target: Side;
  readonly weights: Float64Array;
  /** The numbers of the pairs that were left without tokens, by the reason. */
  readonly empty: readonly number[];
  readonly tooLong: readonly number[];
}

class SideBuilder {
  /** Not a Map: engines intern the keys of an object, so that the same text is read faster again. */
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
): Promise<Corpus> {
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
    const pair = checkPair(item, index);
    const isEmpty = pair[0].length === 0 || pair[1].length === 0;
    const isLong = Math.max(pair[0].length, pair[1].length) > LIMITS.tokens;
    if (isEmpty || isLong) (isEmpty ? empty : tooLong).push(index);
    const isUsed = !isEmpty && !isLong && sampleWeight?.[index] !== 0;
    source.add(isUsed ? pair[0] : []);
    target.add(isUsed ? pair[1] : []);
    index++;
  }
  const weights = readWeights(sampleWeight, index, LIMITS.pairWeight);
  return { source: source.finish(), target: target.finish(), weights, empty, tooLong };
}

export function directed(
  { source, target, weights }: Corpus,
  reverse: boolean,
  useNull: boolean,
  mutual = false,
): Direction {
  const [given, generated] = reverse ? [target, source] : [source, target];
  return { pairs: weights.length, given, generated, weights, nulls: useNull ? 1 : 0, mutual };
}

function cellsOf(direction: Direction, pair: number): number {
  const [n, m] = [lengthOf(direction.given, pair), lengthOf(direction.generated, pair)];
  return m > 0 ? (n + direction.nulls) * (m + emptyColumns(direction)) : 0;
}

export function countCells(direction: Direction): number {
  let cells = 0;
  for (let pair = 0; pair < direction.pairs; pair++) cells += cellsOf(direction, pair);
  return cells;
}

/** The numbers of the pairs that have cells. */
export function usedPairs({ pairs, given }: Direction): Int32Array {
  return new Int32Array(pairs).map((_, pair) => pair).filter((pair) => lengthOf(given, pair) > 0);
}

/** Consecutive pairs of a larger bitext. */
export interface Batch extends Bitext {
  readonly firstPair: number;
  readonly firstCell: number;
  readonly cells: number;
}

/** Cuts the pairs into batches of at most `mostCells` cells, or of one pair. */
export function inBatches(direction: Direction, mostCells: number): Batch[] {
  const batches: Batch[] = [];
  for (let first = 0, firstCell = 0; first < direction.pairs; ) {
    const cellStarts = new IntList();
    let cells = 0;
    let end = first;
    do {
      cellStarts.push(cells);
      cells += cellsOf(direction, end++);
    } while (
      end < direction.pairs &&
      end - first < mostCells &&
      cells + cellsOf(direction, end) <= mostCells
    );
    cellStarts.push(cells);
    const part = (side: Side): Side => ({ ...side, starts: side.starts.subarray(first, end + 1) });
    const batch = {
      pairs: end - first,
      given: part(direction.given),
      generated: part(direction.generated),
      nulls: direction.nulls,
      mutual: direction.mutual,
      weights: direction.weights.subarray(first, end),
      cellStarts: cellStarts.toArray(),
    };
    if (cells > 0) batches.push({ ...batch, firstPair: first, firstCell, cells });
    first = end;
    firstCell += cells;
  }
  return batches;
}
