import { range } from '../../core/arrays.js';
import { pickRows } from '../../data/table.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { centersOf, findNearest } from '../shared/distances.js';
import type { Modes } from './modes.js';
import type { MeanShiftSettings } from './options.js';
import { squaredReach } from './pass.js';
import type { Seeds } from './seeds.js';

export interface LabelledModes {
  readonly centers: Float64Array;
  readonly labels: Int32Array;
}

function largestFirst({ table }: MemoryRows, { centers, labels }: LabelledModes): LabelledModes {
  const { columns, weights } = table;
  const sizes = new Float64Array(centers.length / columns);
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] >= 0) sizes[labels[row]] += weights[row];
  }
  const order = range(sizes.length).sort((a, b) => sizes[b] - sizes[a] || a - b);
  const places = new Int32Array(order.length);
  order.forEach((mode, place) => {
    places[mode] = place;
  });
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] >= 0) labels[row] = places[labels[row]];
  }
  return { centers: pickRows({ columns, values: centers }, order), labels };
}

function climbedTo(ofRow: Int32Array, ofPoint: Int32Array): Int32Array {
  const labels = new Int32Array(ofRow.length);
  for (let row = 0; row < labels.length; row++)
    labels[row] = ofRow[row] < 0 ? -1 : ofPoint[ofRow[row]];
  return labels;
}

/** With the Gaussian kernel a row takes the mode that it climbed to. Otherwise it takes the nearest. */
export async function labelRows(
  data: MemoryRows,
  { ofRow }: Seeds,
  { centers, ofPoint }: Modes,
  bandwidth: number,
  { kernel, clusterAll }: MeanShiftSettings,
): Promise<LabelledModes> {
  const labels =
    kernel === 'gaussian' && ofRow
      ? climbedTo(ofRow, ofPoint)
      : new Int32Array(data.table.rows).fill(-1);
  if (!clusterAll || labels.indexOf(-1) >= 0) {
    const nearest = await findNearest(data, centersOf(centers, data.table.columns));
    const reach = clusterAll ? Infinity : squaredReach(data, bandwidth);
    for (let row = 0; row < labels.length; row++) {
      if (nearest.distances[row] > reach) labels[row] = -1;
      else if (labels[row] < 0) labels[row] = nearest.labels[row];
    }
  }
  return kernel === 'gaussian' ? largestFirst(data, { centers, labels }) : { centers, labels };
}
