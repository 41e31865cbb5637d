import { type Data, KMeans, type SavedModel } from '../../index.js';
import type { FlatRows } from '../files/data-file.js';
import type { TrainingData } from './fit/training-data.js';

// The library scales the rows of most fits. But checkpoints, and starts given as numbers, are in
// the scaled units. A fit that has those is given rows that are scaled already.

export type Scaling = NonNullable<SavedModel['scaling']>;

/** The scaling that `standardize` finds. A fit of one cluster is the cheapest way to it. */
export async function scalingOf(data: Data, sampleWeight?: Float64Array): Promise<Scaling> {
  const model = new KMeans({ nClusters: 1, standardize: true, maxIter: 1, tol: 0 });
  return (await model.fit(data, { sampleWeight })).scaling as Scaling;
}

export function scaledValues(values: ArrayLike<number>, { mean, scale }: Scaling): Float64Array {
  const scaled = new Float64Array(values);
  for (let at = 0; at < scaled.length; at += mean.length) {
    for (let d = 0; d < mean.length; d++) scaled[at + d] = (scaled[at + d] - mean[d]) / scale[d];
  }
  return scaled;
}

export function scaledRows(rows: TrainingData, scaling: Scaling): TrainingData {
  const scaled = ({ data, columns }: FlatRows): FlatRows => ({
    data: scaledValues(data, scaling),
    columns,
  });
  async function* stream(): AsyncGenerator<FlatRows> {
    for await (const chunk of rows.chunks?.() ?? []) yield scaled(chunk);
  }
  return {
    ...rows,
    data: typeof rows.data === 'function' ? stream : scaled(rows.data as FlatRows),
  };
}
