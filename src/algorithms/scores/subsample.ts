import * as v from 'valibot';
import { range, runningTotals } from '../../core/arrays.js';
import { floats } from '../../core/message-schemas.js';
import { Random } from '../../core/random.js';
import { pickCells } from '../../data/table.js';
import { MemoryRows } from '../../sources/memory-rows.js';
import { type Query, type Rows, using } from '../../sources/rows.js';
import { joined, type Sample, sampleSchema } from '../shared/sampling.js';

/** The rows of a part that have these numbers. */
export const pickQuery: Query<Float64Array, Sample> = {
  name: 'pick',
  jobSchema: ({ rows }) =>
    v.pipe(
      floats(undefined, (row) => row % 1 === 0 && row >= 0 && row < rows),
      v.check(({ length }) => length <= rows),
    ),
  answerSchema: ({ length }, part) => sampleSchema(length, part),
  answer: async ({ table }, chosen) => ({
    values: pickCells(table, chosen),
    weights: chosen.map((row) => table.weights[row]),
  }),
};

/** `amount` different numbers below `rows`, in ascending order, by Floyd's algorithm. */
function differentRows(rows: number, amount: number, random: Random): Float64Array {
  const chosen = new Set<number>();
  for (let last = rows - amount; last < rows; last++) {
    const row = Math.floor(random.uniform() * (last + 1));
    chosen.add(chosen.has(row) ? last : row);
  }
  return Float64Array.from(chosen).sort();
}

/** Lends `work` up to `size` of the rows, in memory, with their numbers among all. */
export async function withSubsample<Result>(
  data: Rows,
  size: number,
  seed: number,
  work: (sample: MemoryRows, chosen: number[]) => Promise<Result>,
): Promise<Result> {
  const { rows } = data.summary;
  if (data instanceof MemoryRows && rows <= size) return work(data, range(rows));
  const wanted = differentRows(rows, Math.min(size, rows), new Random(seed));
  const ends = runningTotals(data.parts.map((part) => part.rows));
  const startOf = (part: number): number => ends[part] - data.parts[part].rows;
  const within = (part: number): Float64Array =>
    wanted.filter((row) => row >= startOf(part) && row < ends[part]);
  const samples: Sample[] = [];
  const chosen: number[] = [];
  await data.ask(
    pickQuery,
    (part) => within(part).map((row) => row - startOf(part)),
    (sample, part) => {
      samples.push(sample);
      for (const row of Array.from(within(part))) chosen.push(row);
    },
  );
  const { values, weights } = joined(samples);
  return using(MemoryRows.beside(data, values, weights), (sample) => work(sample, chosen));
}
