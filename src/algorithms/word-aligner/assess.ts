import type { Demand } from '../../backends/choice.js';
import { hostMemory } from '../../backends/registry.js';
import { count, InputError } from '../../core/errors.js';
import type { Warning } from '../../core/types.js';
import { countCells } from './corpus/bitext.js';
import type { ParallelCorpus } from './corpus/corpus.js';
import { MAX_CELLS, MAX_TOKENS } from './corpus/limits.js';
import { JUMPS } from './models/jumps.js';
import { directionOf, isJoint, runsOf } from './models/parameters.js';
import { type AlignerSettings, isHmm } from './options.js';

/** A cell costs a cache miss, which takes about as long as this many multiply-adds. */
const WORK_PER_CELL_UPDATE = 8;

/** In each of its directions, the HMM also weighs every jump twice. */
function workPerCell(settings: AlignerSettings): number {
  const work = WORK_PER_CELL_UPDATE + (isHmm(settings) ? 2 * JUMPS : 0);
  return isJoint(settings) ? 2 * work : work;
}

export function skippedWarnings(numbers: readonly number[], why: string): Warning[] {
  if (numbers.length === 0) return [];
  const list = numbers.slice(0, 5).join(', ') + (numbers.length > 5 ? ', …' : '');
  const message = `Skipped ${count(numbers.length, 'pair')} with ${why}: ${list} (counted from 0). Such a pair aligns to [].`;
  return [{ code: 'skipped', message }];
}

export function tooLongWarnings({ tooLong }: ParallelCorpus): Warning[] {
  return skippedWarnings(tooLong, `more than ${MAX_TOKENS} tokens on a side`);
}

/** The most updates that a fit can make, over all its stages and directions. */
export function mostUpdates(settings: AlignerSettings): number {
  const { model, maxIter, ibm1Iter } = settings;
  return runsOf(settings).length * (maxIter + (model === 'ibm2' || isHmm(settings) ? ibm1Iter : 0));
}

/** Estimates the work of training, and refuses a corpus that is empty or too large. */
export function assessTraining(corpus: ParallelCorpus, settings: AlignerSettings): Demand {
  const { model } = settings;
  const sizes = runsOf(settings).map((reverse) =>
    countCells(directionOf(corpus, reverse, settings)),
  );
  const cells = Math.max(...sizes);
  if (cells === 0) {
    throw new InputError(
      `The corpus has nothing to learn from. Give pairs with 1 to ${MAX_TOKENS} tokens on each side.`,
    );
  }
  // For each table, a cell takes four bytes in the index and about two in the entries.
  const bytesPerCell = model === 'ibm2' || model === 'best' ? 12 : 6 + Number(isJoint(settings));
  const most = Math.floor(Math.min(MAX_CELLS, hostMemory() / bytesPerCell));
  if (cells > most) {
    throw new InputError(
      `The corpus has ${cells} cells (source × target tokens, over all pairs), at ${bytesPerCell} bytes each, ` +
        `and the limit on this machine is ${most}. Fit a part of it: align() then takes any amount.`,
    );
  }
  return { work: cells * mostUpdates(settings) * workPerCell(settings) };
}

/** Decoding visits each cell once, as an update does. */
export function assessDecoding(corpus: ParallelCorpus, settings: AlignerSettings): Demand {
  const text = { ...directionOf(corpus, false, settings), nulls: 1, joint: false } as const;
  return { work: countCells(text) * workPerCell(settings) };
}
