import type { Demand } from '../../backends/choice.js';
import { hostMemory } from '../../backends/registry.js';
import { count, InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Warning } from '../../core/types.js';
import { type Corpus, countCells, directed } from './corpus/corpus.js';
import { JUMPS } from './models/jumps.js';
import { directionOf, isMutual, runsOf } from './models/parameters.js';
import type { AlignerSettings } from './options.js';

/** In multiply-adds: a cell is a cache miss. */
const WORK_PER_CELL_UPDATE = 8;

/** In each of its directions, the HMM also weighs every jump twice. */
function workPerCell(settings: AlignerSettings): number {
  const work = WORK_PER_CELL_UPDATE + (settings.model === 'hmm' ? 2 * JUMPS : 0);
  return isMutual(settings) ? 2 * work : work;
}

export function skippedWarnings(numbers: readonly number[], why: string): Warning[] {
  if (numbers.length === 0) return [];
  const list = numbers.slice(0, 5).join(', ') + (numbers.length > 5 ? ', …' : '');
  const message = `Skipped ${count(numbers.length, 'pair')} with ${why}: ${list} (counted from 0). Such a pair aligns to [].`;
  return [{ code: 'skipped', message }];
}

export function tooLongWarnings({ tooLong }: Corpus): Warning[] {
  return skippedWarnings(tooLong, `more than ${LIMITS.tokens} tokens on a side`);
}

/** Over all stages and directions. */
export function mostUpdates(settings: AlignerSettings): number {
  const { model, maxIter, ibm1Iter } = settings;
  return runsOf(settings).length * (maxIter + (model === 'ibm2' || model === 'hmm' ? ibm1Iter : 0));
}

/** Refuses a corpus that cannot be trained on here, or sizes up the job. */
export function assessTraining(corpus: Corpus, settings: AlignerSettings): Demand {
  const { model } = settings;
  const sizes = runsOf(settings).map((reverse) =>
    countCells(directionOf(corpus, reverse, settings)),
  );
  const cells = Math.max(...sizes);
  if (cells === 0) {
    throw new InputError(
      `The corpus has nothing to learn from. Give pairs with 1 to ${LIMITS.tokens} tokens on each side.`,
    );
  }
  // Four bytes for each cell of each table's index, and about two for its entries.
  const bytesPerCell = model === 'ibm2' ? 12 : 6 + Number(isMutual(settings));
  const most = Math.floor(Math.min(LIMITS.cells, hostMemory() / bytesPerCell));
  if (cells > most) {
    throw new InputError(
      `The corpus has ${cells} cells (source × target tokens, over all pairs), at ${bytesPerCell} bytes each, ` +
        `and the limit on this machine is ${most}. Fit a part of it: align() then takes any amount.`,
    );
  }
  return { work: cells * mostUpdates(settings) * workPerCell(settings) };
}

/** Decoding visits each cell once, as an update does. */
export function assessDecoding(corpus: Corpus, settings: AlignerSettings): Demand {
  return { work: countCells(directed(corpus, false, true)) * workPerCell(settings) };
}
