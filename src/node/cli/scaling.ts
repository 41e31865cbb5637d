import { KMeans, type SavedModel } from '../../index.js';
import type { FlatRows } from '../files/data-file.js';
import { numericOf, type TrainingData } from './fit/training-data.js';

// The library scales the rows of most fits. But checkpoints, and starts given as numbers, are in
// the scaled units. A fit that has those is given rows that are scaled already.

export type Scaling = NonNullable<SavedModel['scaling']>;

/** The scaling that `standardize` finds. A fit of one cluster is the cheapest way to it. */
export async function scalingOf(rows: TrainingData): Promise<Scaling> {
  const options = { standardize: true, missing: 'marginalize', maxIter: 1, tol: 0 } as const;
  const model = new KMeans({ nClusters: 1, ...options });
  const { mean, scale } = (await model.fit(rows.data, { sampleWeight: rows.sampleWeight }))
    .scaling as Scaling;
  return { mean: numericOf(mean, rows), scale: numericOf(scale, rows) };
}

/**
 * A loaded mixture takes each column's log scale off its lower bound. Gaps had no density to stretch,
 * so a mixture of rows that came scaled must save this much more.
 */
export async function gapStretchOf(rows: TrainingData, { scale }: Scaling): Promise<number> {
  const places = numericOf([...rows.columns.keys()], rows);
  let [row, stretch, totalWeight] = [0, 0, 0];
  for await (const { data, columns } of rows.chunks?.() ?? []) {
    for (let at = 0; at < data.length; at += columns, row++) {
      const weight = rows.sampleWeight?.[row] ?? 1;
      totalWeight += weight;
      for (let d = 0; d < places.length; d++) {
        if (Number.isNaN(data[at + places[d]])) stretch += weight * Math.log(scale[d]);
      }
    }
  }
  return stretch / totalWeight;
}

export function scaledValues(values: ArrayLike<number>, { mean, scale }: Scaling): Float64Array {
  const scaled = new Float64Array(values);
  for (let at = 0; at < scaled.length; at += mean.length) {
    for (let d = 0; d < mean.length; d++) scaled[at + d] = (scaled[at + d] - mean[d]) / scale[d];
  }
  return scaled;
}

export function scaledRows(rows: TrainingData, scaling: Scaling): TrainingData {
  // The codes of categories stay as they are.
  const numeric = numericOf(rows.columns, rows);
  const places = rows.columns.map((name) => numeric.indexOf(name));
  const all = {
    mean: places.map((d) => scaling.mean[d] ?? 0),
    scale: places.map((d) => scaling.scale[d] ?? 1),
  };
  const scaled = (chunk: FlatRows): FlatRows => ({ ...chunk, data: scaledValues(chunk.data, all) });
  async function* stream(): AsyncGenerator<FlatRows> {
    for await (const chunk of rows.chunks?.() ?? []) yield scaled(chunk);
  }
  return {
    ...rows,
    data: typeof rows.data === 'function' ? stream : scaled(rows.data as FlatRows),
  };
}
