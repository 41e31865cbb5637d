// What fast_align writes beside its links.
import type { SentencePair, WordAligner, WordAlignerOptions } from '../../../index.js';
import type { Corpus } from '../../files/corpus.js';

const LINES_A_PIECE = 4096;

function logPoisson(count: number, mean: number): number {
  let sum = -mean;
  for (let k = 1; k <= count; k++) sum += Math.log(mean / k);
  return sum;
}

/** The part of `-s` that the library's score lacks: how likely the generated side's length is. */
export function lengthScorer(
  corpus: Corpus,
  direction: WordAlignerOptions['direction'],
): (pair: SentencePair) => number {
  const givenSides = direction === 'both' ? [0, 1] : [direction === 'reverse' ? 1 : 0];
  const ratios = [0, 0];
  let pairs = 0;
  for (const [source, target] of corpus.pairs()) {
    if (source.length === 0 || target.length === 0) continue;
    ratios[0] += target.length / source.length;
    ratios[1] += source.length / target.length;
    pairs++;
  }
  const scoreOf = (pair: SentencePair, given: number): number =>
    logPoisson(pair[1 - given].length, 0.05 + (pair[given].length * ratios[given]) / pairs);
  return (pair) =>
    givenSides.reduce((sum, given) => sum + scoreOf(pair, given), 0) / givenSides.length;
}

export function logarithmText(value: number): string {
  return Number.isFinite(value) ? String(Number(value.toPrecision(6))) : '-inf';
}

/** `-p`: source, target and log t. A word keeps those down to `-t` times −log of its best. */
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
