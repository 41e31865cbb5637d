import type { Dataset } from '../../backends/dataset.js';
import { range } from '../../core/arrays.js';
import { pickRows } from '../../data/table.js';
import { centersOf, findNearest } from '../distances.js';
import type { Modes } from './modes.js';
import type { MeanShiftSettings } from './options.js';
import { squaredReach } from './pass.js';
import type { Seeds } from './seeds.js';

export interface Clustering {
  readonly centers: Float64Array;
  readonly labels: Int32Array;
}

function largestFirst({ table }: Dataset, { centers, labels }: Clustering): Clustering {
  const { columns, weights } = table;
  const sizes = new Float64Array(centers.length / columns);
  labels.forEach((label, row) => {
    if (label >= 0) sizes[label] += weights[row];
  });
  const order = range(sizes.length).sort((a, b) => sizes[b] - sizes[a] || a - b);
  const places = new Int32Array(order.length);
  order.forEach((mode, place) => {
    places[mode] = place;
  });
  return {
    centers: pickRows({ columns, values: centers }, order),
    labels: labels.map((label) => (label < 0 ? label : places[label])),
  };
}

/** With the Gaussian kernel a row takes the mode that it climbed to. Otherwise it takes the nearest. */
export async function labelRows(
  data: Dataset,
  { ofRow }: Seeds,
  { centers, ofPoint }: Modes,
  bandwidth: number,
  { kernel, clusterAll }: MeanShiftSettings,
): Promise<Clustering> {
  const nearest = await findNearest(data, centersOf(centers, data.table.columns));
  const labels = nearest.labels.map((label, row) => {
    if (!clusterAll && nearest.distances[row] > squaredReach(data, bandwidth)) return -1;
    const climbed = kernel === 'gaussian' && ofRow && ofRow[row] >= 0 ? ofPoint[ofRow[row]] : -1;
    return climbed >= 0 ? climbed : label;
  });
  return kernel === 'gaussian' ? largestFirst(data, { centers, labels }) : { centers, labels };
}
