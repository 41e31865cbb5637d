import { backendSchema } from '../../backends/choice.js';
import { Placement } from '../../backends/placement.js';
import { columnOf, distinct, range, total } from '../../core/arrays.js';
import { weightedEntries } from '../../core/call-options.js';
import { Random } from '../../core/random.js';
import { numberThat, parse, wholeNumber, withDefault } from '../../core/schema.js';
import { weightedSelect } from '../../core/select.js';
import { Task } from '../../core/task.js';
import type { BackendChoice, WeightedOptions } from '../../core/types.js';
import { pickRows, type Table } from '../../data/table.js';
import type { Data } from '../../sources/data.js';
import { MemoryRows } from '../../sources/memory-rows.js';
import { read, withPlaced } from '../../sources/place.js';
import { using } from '../../sources/rows.js';
import { centersOf, distancesPass, inGroups } from '../shared/distances.js';
import { warnOnConsole } from '../shared/fittable.js';
import { seedSchema } from '../shared/options.js';

/** Taken by `estimateBandwidth`. */
export interface BandwidthOptions extends WeightedOptions {
  /** The share of the rows that a bandwidth should reach. Default 0.3. */
  quantile?: number;
  /** Larger data is estimated from a sample of this many rows. Default 10,000. */
  nSamples?: number;
  /** Seeds that sample. Default 0. */
  randomState?: number;
  /** Default `'auto'`. */
  backend?: BackendChoice;
}

const QUANTILE = 0.3;

/** Distances held at a time. */
const CELLS = 2 ** 21;

/** Half of the least gap in any column, which keeps distinct rows apart. */
function keepingRowsApart(table: Table): number {
  const { rows, columns, weights } = table;
  const values = pickRows(table, range(rows));
  let least = Infinity;
  for (let d = 0; d < columns; d++) {
    const levels = distinct(columnOf(values, d, columns).filter((_, row) => weights[row] > 0));
    for (let i = 1; i < levels.length; i++) least = Math.min(least, levels[i] - levels[i - 1]);
  }
  return least === Infinity ? 1 : Math.max(least / 2, 1e-150);
}

/** The mean distance to the ⌊N·quantile⌋-th nearest row, counting the row itself. */
async function meanReach(data: MemoryRows, quantile: number): Promise<number> {
  const { rows, columns, weights, totalWeight } = data.table;
  const areCopies = weights.every(Number.isInteger);
  const rank = areCopies ? Math.max(Math.floor(totalWeight * quantile), 1) : totalWeight * quantile;
  const size = Math.min(Math.ceil(CELLS / rows), 256);
  let sum = 0;
  for (const { group, first } of inGroups(
    centersOf(pickRows(data.table, range(rows)), columns),
    size,
  )) {
    const distances = await data.collect(distancesPass, group);
    for (let k = 0; k < group.count; k++) {
      const squared = weightedSelect(columnOf(distances, k, group.count), weights.slice(), rank);
      sum += weights[first + k] * Math.sqrt(squared);
    }
  }
  return sum / totalWeight;
}

async function neighbourBandwidth(
  data: MemoryRows,
  quantile: number,
  nSamples: number,
  seed: number,
): Promise<number> {
  const { table } = data;
  if (table.rows <= nSamples) return (await meanReach(data, quantile)) || keepingRowsApart(table);
  const drawn = pickRows(table, new Random(seed).choose(table.weights, nSamples));
  return (
    (await using(MemoryRows.beside(data, drawn), (sample) => meanReach(sample, quantile))) ||
    keepingRowsApart(table)
  );
}

/** The flat kernel's default. A sample of 2,500 rows is good to about 1%. */
export function flatBandwidth(data: MemoryRows, seed: number): Promise<number> {
  return neighbourBandwidth(data, QUANTILE, data.table.rows <= 5000 ? 5000 : 2500, seed);
}

/** The Gaussian kernel's default: the normal-reference rule for a density's gradient. */
export function gaussianBandwidth(table: Table): number {
  const { columns, variance, totalWeight, weightedRows } = table;
  // Weights that sum to 1, say, are shares rather than copies.
  const n = Math.max(totalWeight, weightedRows);
  const sigma = Math.sqrt(total(variance) / columns);
  const bandwidth = sigma * (4 / ((columns + 4) * n)) ** (1 / (columns + 6));
  return bandwidth > 1e-150 ? bandwidth : keepingRowsApart(table);
}

/** A bandwidth for mean shift with the flat kernel, as scikit-learn's `estimate_bandwidth` finds it. */
export async function estimateBandwidth(data: Data, options?: BandwidthOptions): Promise<number> {
  const entries = {
    quantile: withDefault(
      numberThat((value) => value >= 0 && value <= 1, 'from 0 to 1'),
      QUANTILE,
    ),
    nSamples: withDefault(wholeNumber(1), 10_000),
    randomState: seedSchema(),
    backend: backendSchema(),
    ...weightedEntries(),
  };
  const { quantile, nSamples, randomState, backend, sampleWeight, signal } = parse(
    'estimateBandwidth',
    entries,
    options,
  );
  const request = {
    choice: backend,
    task: new Task(signal),
    sampleWeight,
    needsMemory: 'estimateBandwidth',
  };
  const source = await read(data, request);
  const { rows, columns } = source.summary;
  const placement = new Placement(
    backend,
    { work: Math.min(rows, nSamples) ** 2 * columns },
    warnOnConsole,
  );
  return withPlaced(source, placement, (placed) =>
    neighbourBandwidth(placed as MemoryRows, quantile, nSamples, randomState),
  );
}
