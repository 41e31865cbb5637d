// What fast_align writes beside its links.
import type { SentencePair, WordAligner, WordAlignerOptions } from '../../../index.js';
import type { CorpusFile } from '../../files/corpus.js';

export type Direction = WordAlignerOptions['direction'];

const LINES_A_PIECE = 4096;

/** A loaded model has no other way to tell its direction, since the library keeps it to itself. */
export function directionOf(aligner: WordAligner): Direction {
  return aligner['settings'].direction;
}

function logPoisson(count: number, mean: number): number {
  let sum = -mean;
  for (let k = 1; k <= count; k++) sum += Math.log(mean / k);
  return sum;
}

/** For each direction, how many times as long as the given sentence the generated one is. */
export interface LengthRatios {
  readonly forward: number;
  readonly reverse: number;
}

export function meanLengthRatios(corpus: CorpusFile): LengthRatios {
  let [forward, reverse, pairs] = [0, 0, 0];
  for (const [source, target] of corpus.pairs()) {
    if (source.length === 0 || target.length === 0) continue;
    forward += target.length / source.length;
    reverse += source.length / target.length;
    pairs++;
  }
  return { forward: forward / pairs, reverse: reverse / pairs };
}

/** `-m` is the ratio of a model's own direction, and with both directions that of the forward one. */
export function givenLengthRatios(ratio: number, direction: Direction): LengthRatios {
  return { forward: ratio, reverse: direction === 'reverse' ? ratio : 1 / ratio };
}

/**
 * fast_align's `-s` includes how likely the generated sentence's length is, under a Poisson
 * distribution whose mean follows the given sentence's length. The library's score does not.
 */
export function lengthScorer(
  ratios: LengthRatios,
  direction: Direction,
): (pair: SentencePair) => number {
  return ([source, target]) => {
    const forward = logPoisson(target.length, 0.05 + source.length * ratios.forward);
    const reverse = logPoisson(source.length, 0.05 + target.length * ratios.reverse);
    if (direction === 'both') return (forward + reverse) / 2;
    return direction === 'reverse' ? reverse : forward;
  };
}

export function logarithmText(value: number): string {
  return Number.isFinite(value) ? String(Number(value.toPrecision(6))) : '-inf';
}

/**
 * The lines of `-p`: a source word, a target word and the log of their probability. With `-t -4`, a
 * source word keeps the targets whose log is at least 4 times that of its best target.
 */
export function* tableLines(aligner: WordAligner, beam: number): Generator<string> {
  const best = new Map<string | null, number>();
  for (const [source, , probability] of aligner.entries()) {
    best.set(source, Math.max(best.get(source) ?? 0, probability));
  }
  const lines: string[] = [];
  for (const [source, target, probability] of aligner.entries()) {
    const logarithm = Math.log(probability);
    if (logarithm < -beam * Math.log(best.get(source) ?? 1)) continue;
    lines.push(`${source ?? '<eps>'}\t${target}\t${logarithmText(logarithm)}\n`);
    if (lines.length === LINES_A_PIECE) yield lines.splice(0).join('');
  }
  yield lines.join('');
}
