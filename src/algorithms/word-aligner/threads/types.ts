import type { Task } from '../../../core/task.js';
import type { DirectedCorpus, PairBatch } from '../corpus/bitext.js';
import type { Lookups } from '../models/e-step.js';
import type {
  AlignmentPrior,
  AlignmentStatistics,
  DecodingModel,
  TokenLinks,
} from '../models/types.js';

/** Gives the result for each batch in turn. Each lasts until the next is asked for. */
export type Next<Result> = () => Promise<Result>;

/** The CPU's passes on all its cores. They give the bits that one thread would. */
export interface AlignerThreads {
  /** Memory that every thread can reach. The tables of `eSteps` must be in it. */
  readonly allocate: (bytes: number) => ArrayBufferLike;
  /** The text as `eSteps` needs it. */
  share(text: DirectedCorpus): DirectedCorpus;
  /** Whether `eSteps` is faster than one thread, under these priors. */
  pays(priors: readonly AlignmentPrior[]): boolean;
  /** Runs `eStep` on each batch. */
  eSteps(
    batches: readonly PairBatch[],
    tables: Lookups,
    priors: readonly AlignmentPrior[],
    task: Task,
  ): Promise<AlignmentStatistics[][]>;
  decode(
    text: DirectedCorpus,
    model: DecodingModel,
    decoded: readonly TokenLinks[],
    task: Task,
  ): Promise<void>;
}
