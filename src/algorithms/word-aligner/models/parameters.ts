import type { Task } from '../../../core/task.js';
import { type DirectedCorpus, lengthOf, type PairBatch } from '../corpus/bitext.js';
import type { ParallelCorpus } from '../corpus/corpus.js';
import { indexPositions, shapeKey } from '../corpus/position-index.js';
import { type AlignerSettings, isHmm } from '../options.js';
import type { Lexicon } from './lexicon.js';
import type { AlignmentPrior, CellLookup, PositionTable } from './types.js';

/** The parameters of the priors over positions, but for Model 2's. */
export interface Distortion {
  readonly tension: number;
  /** The HMM has a set of jump weights for each direction. */
  readonly jumps?: readonly Float64Array[];
}

/** The result of one run of EM, which trains one direction, or both jointly. */
export interface AlignmentModel extends Distortion {
  readonly reverse: boolean;
  readonly lexicon: Lexicon;
  readonly positions?: PositionTable;
  /** How often training saw the word of each row, and that of each column. Old files lack it. */
  readonly frequencies?: readonly number[][];
}

/** A model's source words, and its target words. */
export function wordsOf({
  lexicon: { given, generated },
  reverse,
}: AlignmentModel): (readonly string[])[] {
  return reverse ? [generated.words, given.words] : [given.words, generated.words];
}

/** Whether the two directions train together, on the same cells. */
export function isJoint(settings: AlignerSettings): boolean {
  return isHmm(settings) && settings.direction === 'both';
}

/** Lists the runs of EM that a fit needs. A run is `true` if it is in reverse. */
export function runsOf(settings: AlignerSettings): boolean[] {
  const { direction } = settings;
  return direction === 'both' && !isJoint(settings) ? [false, true] : [direction === 'reverse'];
}

export function directionOf(
  { source, target, weights }: ParallelCorpus,
  reverse: boolean,
  settings: AlignerSettings,
): DirectedCorpus {
  const [given, generated] = reverse ? [target, source] : [source, target];
  const nulls = settings.useNull ? 1 : 0;
  return { pairs: weights.length, given, generated, weights, nulls, joint: isJoint(settings) };
}

/** Returns the prior of each direction of a run. */
export function priorsOf(
  settings: AlignerSettings,
  { tension, jumps }: Distortion,
): AlignmentPrior[] {
  const nullProbability = settings.useNull ? settings.nullProbability : 0;
  if (jumps) return jumps.map((weights) => ({ markov: { jumps: weights, nullProbability } }));
  if (settings.model === 'diagonal') return [{ diagonal: { tension, nullProbability } }];
  return isJoint(settings) ? [{}, {}] : [{}];
}

/** The logarithm of a pair's uniform prior over alignments, which the passes leave out. */
export function uniformPrior({ given, generated, nulls }: DirectedCorpus, pair: number): number {
  const m = lengthOf(generated, pair);
  return m > 0 ? -m * Math.log(lengthOf(given, pair) + nulls) : 0;
}

/** Visits each shape's block of entries, and returns the number of entries. */
export function eachShape(
  shapes: Int32Array,
  nulls: number,
  visit?: (key: number, start: number, end: number, candidates: number) => void,
): number {
  let start = 0;
  for (let at = 0; at < shapes.length; at += 2) {
    const [n, m] = [shapes[at], shapes[at + 1]];
    visit?.(shapeKey(n, m), start, start + (n + nulls) * m, n + nulls);
    start += (n + nulls) * m;
  }
  return start;
}

/** Model 2's probabilities for the cells of any batch. In an unseen shape, all positions are alike. */
export async function positionValues(
  learned: PositionTable,
  batch: PairBatch,
  task: Task,
): Promise<CellLookup> {
  const { nulls } = batch;
  const { entryOf, shapes } = await indexPositions(batch, task);
  const blocks = new Map<number, Float32Array>();
  eachShape(learned.shapes, nulls, (key, start, end) =>
    blocks.set(key, learned.probabilities.subarray(start, end)),
  );
  const values = new Float32Array(eachShape(shapes, nulls));
  eachShape(shapes, nulls, (key, start, end, candidates) => {
    const block = blocks.get(key);
    if (block) values.set(block, start);
    else values.fill(1 / candidates, start, end);
  });
  return { entryOf, values, stride: 1 };
}
