import { type Corpus, directed } from '../corpus/corpus.js';
import { shapeKey } from '../corpus/position-index.js';
import type { AlignerSettings } from '../options.js';
import type { Lexicon } from './lexicon.js';
import type { Direction, Prior } from './types.js';
import { lengthOf } from './types.js';

/** Model 2's a(i | j, n, m), laid out as `indexPositions` has it. */
export interface Positions {
  readonly shapes: Int32Array;
  readonly probabilities: Float32Array;
}

/** The parameters of the priors over positions, but for Model 2's. */
export interface Distortion {
  readonly tension: number;
  /** The HMM's, for each direction. */
  readonly jumps?: readonly Float64Array[];
}

/** What one run of EM learned: one direction, or both in agreement. */
export interface Learned extends Distortion {
  readonly reverse: boolean;
  readonly lexicon: Lexicon;
  readonly positions?: Positions;
}

/** Whether the two directions train together, on the same cells. */
export function isMutual({ model, direction }: AlignerSettings): boolean {
  return model === 'hmm' && direction === 'both';
}

/** For each run of EM, whether it is in reverse. */
export function runsOf(settings: AlignerSettings): boolean[] {
  const { direction } = settings;
  return direction === 'both' && !isMutual(settings) ? [false, true] : [direction === 'reverse'];
}

export function directionOf(
  corpus: Corpus,
  reverse: boolean,
  settings: AlignerSettings,
): Direction {
  return directed(corpus, reverse, settings.useNull, isMutual(settings));
}

/** For each direction of a run. */
export function priorsOf(settings: AlignerSettings, { tension, jumps }: Distortion): Prior[] {
  const nullProbability = settings.useNull ? settings.nullProbability : 0;
  if (jumps) return jumps.map((weights) => ({ markov: { jumps: weights, nullProbability } }));
  if (settings.model === 'diagonal') return [{ diagonal: { tension, nullProbability } }];
  return isMutual(settings) ? [{}, {}] : [{}];
}

/** The logarithm of a pair's uniform prior over alignments, which the passes leave out. */
export function uniformPrior({ given, generated, nulls }: Direction, pair: number): number {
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

/** The probabilities of another text's shapes. In one never seen, all positions are alike. */
export function positionValues(
  learned: Positions,
  shapes: Int32Array,
  nulls: number,
): Float32Array {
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
  return values;
}
