import { largest, range } from '../../../core/arrays.js';
import { type Task, together } from '../../../core/task.js';
import { pool } from '../../../cpu/threads/pool.js';
import { type DirectedCorpus, inBatches, type PairBatch, type Side } from '../corpus/bitext.js';
import type { SortedByKey } from '../corpus/counting-sort.js';
import { BATCH_CELLS } from '../models/cpu-decoder.js';
import type { AlignmentStatistics } from '../models/types.js';
import { CHORES } from './chores.js';
import type { AlignerThreads, Next } from './types.js';

/** With fewer cells for Model 1, times the cores, a job is done before threads have warmed up. */
const WORTH_THREADS = 2 ** 24;
const HMM_COST = 4;

/** Models 1 and 2 mostly wait for memory, and threads visit each entry twice, so a few gain nothing. */
const FEWEST_FOR_PLAIN_MODELS = 4;

/** So many batches are indexed at a time, which is as fast as they can be uploaded. */
const AHEAD = 4;

const allocate = (bytes: number): ArrayBufferLike => new SharedArrayBuffer(bytes);

/** Structured cloning copies any array that is not in shared memory, with all of its buffer. */
function shared<Value>(value: Value): Value {
  if (ArrayBuffer.isView(value)) return pool.share(value as unknown as Float64Array) as Value;
  if (Array.isArray(value)) return value.map(shared) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const copy = { ...value };
  for (const key in copy) copy[key] = shared(copy[key]);
  return copy;
}

function share(text: DirectedCorpus): DirectedCorpus {
  // A thread needs only the number of words, which costs nothing to send.
  const bare = (side: Side): Side => ({
    ...side,
    words: { length: side.words.length } as string[],
  });
  return shared({ ...text, given: bare(text.given), generated: bare(text.generated) });
}

/** Keeps a few batches running. No two of those have the same `room`, nor has the one last given out. */
function ahead<Result>(
  batches: readonly PairBatch[],
  task: Task,
  run: (batch: PairBatch, room: number) => Promise<Result>,
): Next<Result> | undefined {
  if (batches.length < 2) return undefined;
  const running: Promise<Result>[] = [];
  let begun = 0;
  const refill = (): void => {
    for (; running.length < AHEAD && begun < batches.length; begun++) {
      const result = run(batches[begun], begun % AHEAD);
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

function start(): AlignerThreads {
  const { count } = pool;
  let posteriors: Float64Array[] | undefined;
  return {
    allocate,
    shared,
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
    findAhead: (batches, task) =>
      ahead(batches, task, async (batch) => shared(await pool.call('find', CHORES.find, batch))),
    sortAhead(batches, task) {
      const most = largest(batches.map(({ cells }) => cells));
      const integers = (length: number): Int32Array => new Int32Array(allocate(4 * length));
      const rooms: SortedByKey[] = [];
      return ahead(batches, task, async (batch, room) => {
        const sorted = (rooms[room] ??= { order: integers(most), starts: integers(most + 1) });
        return [await pool.call('sort', CHORES.sort, batch, sorted), sorted] as const;
      });
    },
    async writeProbabilities(job, task) {
      const sent = shared(job);
      const size = Math.ceil(job.factors.length / count);
      const parts = range(count).map((k) =>
        pool.call('stemRows', CHORES.stemRows, sent, k * size, (k + 1) * size),
      );
      await task.unlessAborted(together(parts));
    },
  };
}

/** Threads for one text of so many cells, if they pay. */
export function threadsFor(cells: number, isHmm: boolean): AlignerThreads | undefined {
  return pool.usable && cells * pool.count * (isHmm ? HMM_COST : 1) > WORTH_THREADS
    ? start()
    : undefined;
}
