import { largest, range, total } from '../../../core/arrays.js';
import { type Task, together } from '../../../core/task.js';
import { pool } from '../../../cpu/threads/pool.js';
import { inBatches, type PairBatch } from '../corpus/bitext.js';
import type { SortedByKey } from '../corpus/counting-sort.js';
import type { SortedCells } from '../corpus/word-index.js';
import type { WordPairs } from '../corpus/word-pairs.js';
import { BATCH_CELLS } from '../models/cpu-decoder.js';
import { type StemJob, writeProbabilities } from '../models/stem-rows.js';
import type { AlignmentStatistics } from '../models/types.js';
import { CHORES } from './chores.js';
import { allocate, share, shared, sharedOnce } from './sharing.js';
import type { AlignerThreads, Next } from './types.js';

/** With fewer cells for Model 1, times the cores, a job is done before threads have warmed up. */
const WORTH_THREADS = 2 ** 24;
const HMM_COST = 4;

/** Models 1 and 2 mostly wait for memory, and threads visit each entry twice, so a few gain nothing. */
const FEWEST_FOR_PLAIN_MODELS = 4;

/** So many batches are indexed at a time, which is as fast as they can be uploaded. */
const AHEAD = 4;

function start(): AlignerThreads {
  const { count } = pool;
  let posteriors: Float64Array[] | undefined;
  return {
    allocate,
    share,
    pays: ([{ diagonal, markov }, opposite]) =>
      Boolean(diagonal ?? markov ?? opposite) || count >= FEWEST_FOR_PLAIN_MODELS,
    async eSteps(batches, tables, priors, task) {
      const bytes = 8 * largest(batches.map(({ cells }) => cells));
      const rooms = (posteriors ??= range(count).map(() => new Float64Array(allocate(bytes))));
      const statistics: AlignmentStatistics[][] = [];
      for (let first = 0; first < batches.length; first += count) {
        await task.checkpoint();
        const round = batches.slice(first, first + count);
        const steps = round.map((batch, k) =>
          pool.call('eStep', CHORES.eStep, batch, tables, priors, rooms[k]),
        );
        statistics.push(...(await together(steps)));
        await together(
          range(count).map((k) =>
            pool.call('addPosteriors', CHORES.addPosteriors, round, rooms, tables, k, count),
          ),
        );
      }
      return statistics;
    },
    async decode(text, model, decoded, task) {
      const [table, results] = [shared(model), shared(decoded)];
      const waiting = inBatches(share(text), BATCH_CELLS / 4);
      const work = async (): Promise<void> => {
        for (let batch = waiting.shift(); batch; batch = waiting.shift()) {
          await task.checkpoint();
          await task.unlessAborted(pool.call('decode', CHORES.decode, batch, table, results));
        }
      };
      await together(range(count).map(work));
      decoded.forEach(({ links, logSums }, direction) => {
        links.set(results[direction].links);
        logSums.set(results[direction].logSums);
      });
    },
  };
}

/** Threads for one text of so many cells, if they pay. */
export function threadsFor(cells: number, isHmm: boolean): AlignerThreads | undefined {
  return pool.usable && cells * pool.count * (isHmm ? HMM_COST : 1) > WORTH_THREADS
    ? start()
    : undefined;
}

/** Keeps a few batches running. No two of those have the same `room`, nor has the one last given out. */
function ahead<Result>(
  batches: readonly PairBatch[],
  task: Task,
  run: (batch: PairBatch, room: number) => Promise<Result>,
): Next<Result> | undefined {
  if (batches.length < 2 || !threadsFor(total(batches.map(({ cells }) => cells)), false))
    return undefined;
  const running: Promise<Result>[] = [];
  let begun = 0;
  const refill = (): void => {
    for (; running.length < AHEAD && begun < batches.length; begun++) {
      const result = run(share(batches[begun]), begun % AHEAD);
      // A caller that has given up never asks for it.
      result.catch(() => undefined);
      running.push(result);
    }
  };
  refill();
  return () => {
    refill();
    return task.unlessAborted(running.shift() as Promise<Result>);
  };
}

/** Runs `findWordPairs` on the batches ahead of the caller, if that pays. */
export function findAhead(batches: readonly PairBatch[], task: Task): Next<WordPairs> | undefined {
  return ahead(batches, task, async (batch) => shared(await pool.call('find', CHORES.find, batch)));
}

/** The same for `sortCells`. */
export function sortAhead(
  batches: readonly PairBatch[],
  task: Task,
): Next<SortedCells> | undefined {
  const most = largest(batches.map(({ cells }) => cells));
  const integers = (length: number): Int32Array => new Int32Array(allocate(4 * length));
  const rooms: SortedByKey[] = [];
  return ahead(batches, task, async (batch, room) => {
    const sorted = (rooms[room] ??= { order: integers(most), starts: integers(most + 1) });
    return [await pool.call('sort', CHORES.sort, batch, sorted), sorted] as const;
  });
}

/** A float for each pair, where threads can reach it if `runStemJob` is to use them. */
export function floatsFor({ columnOf: { length } }: WordPairs): Float32Array {
  return threadsFor(length, true)
    ? new Float32Array(allocate(4 * length))
    : new Float32Array(length);
}

/** Runs `writeProbabilities`, on all cores if that pays. What it writes must come from `floatsFor`. */
export async function runStemJob(job: StemJob, task: Task): Promise<void> {
  const { length } = job.factors;
  if (!threadsFor(length, true)) return writeProbabilities(job, task);
  const { rowStarts, columnOf, counts } = job.table;
  const table = { rowStarts, columnOf: sharedOnce(columnOf), counts: sharedOnce(counts) };
  const sent = shared({ ...job, table, pairs: job.pairs === job.table ? table : job.pairs });
  const size = Math.ceil(length / pool.count);
  const parts = range(pool.count).map((k) =>
    pool.call('stemRows', CHORES.stemRows, sent, k * size, (k + 1) * size),
  );
  await task.unlessAborted(together(parts));
}
