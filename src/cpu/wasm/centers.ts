import type { CenterStatistics, CenterSums, Centers } from '../../core/jobs.js';
import { whiten } from '../../core/triangular.js';
import type { WeightedValues } from '../blocks.js';
import { type Address, Workspace } from './workspace.js';

/** Returns what fills K lines with a tile's distances, in the job's metric. */
export function measurer(space: Workspace, job: Centers, lines: Address): () => void {
  const { kernels } = space;
  const { count, columns, metric: { manhattan, scales, whitening } = {} } = job;
  const centers = space.copyOf(
    whitening ? whiten(job.centers, whitening.factor, whitening.origin) : job.centers,
  );
  const origin = whitening ? space.copyOf(whitening.origin) : 0;
  const factor = whitening ? kernels.packFactors(space.copyOf(whitening.factor), 1) : 0;
  const units = space.copyOf(scales && !whitening ? scales : new Float64Array(columns).fill(1));
  return () => {
    kernels.fillPanels();
    if (whitening) kernels.whitenPanels(origin, factor);
    if (manhattan) kernels.manhattanDistances(centers, count, units, lines);
    else if (scales) kernels.scaledDistances(centers, count, units, 0, lines);
    else kernels.squaredDistances(centers, count, lines);
  };
}

interface Assigner {
  /** Two lines, one after the other. */
  readonly labels: Address;
  readonly least: Address;
  readonly centers: Address;
  /** Fills them for a tile. */
  readonly assign: () => void;
}

export function assigner(space: Workspace, job: Centers): Assigner {
  const { kernels, tileRows } = space;
  const { count, metric } = job;
  const labels = space.lines(2);
  const least = labels + 8 * tileRows;
  const centers = space.copyOf(job.centers);
  if (metric) {
    const lines = space.lines(count);
    const measure = measurer(space, job, lines);
    const assignInMetric = (): void => {
      measure();
      kernels.findSmallest(lines, count, labels, least);
    };
    return { labels, least, centers, assign: assignInMetric };
  }
  const others = space.lines();
  kernels.prepareScreen(centers, count, kernels.meanOf(centers, count));
  const assign = (): void => kernels.findNearest(centers, count, labels, least, others);
  return { labels, least, centers, assign };
}

/** Room for the sums of the job's centres. */
export function centerSums(
  space: Workspace,
  { count, columns }: Pick<Centers, 'count' | 'columns'>,
): { weight: Address; deviation: Address; read: () => CenterSums } {
  const weight = space.zeros(count);
  const deviation = space.zeros(count * columns);
  const read = (): CenterSums => ({
    weight: space.read(weight, count),
    deviation: space.read(deviation, count * columns),
  });
  return { weight, deviation, read };
}

export function distances(block: WeightedValues, job: Centers): Float64Array {
  const space = new Workspace(block);
  const lines = space.lines(job.count);
  return space.collect(lines, job.count, measurer(space, job, lines));
}

export function nearestLabels(block: WeightedValues, job: Centers): Float64Array {
  const space = new Workspace(block);
  const { labels, assign } = assigner(space, job);
  return space.collect(labels, 1, assign);
}

export function nearestPairs(block: WeightedValues, job: Centers): Float64Array {
  const space = new Workspace(block);
  const { labels, assign } = assigner(space, job);
  return space.collect(labels, 2, assign);
}

export function lloydStatistics(block: WeightedValues, job: Centers): CenterStatistics {
  const space = new Workspace(block);
  const { labels, least, centers, assign } = assigner(space, job);
  const sums = centerSums(space, job);
  let inertia = 0;
  space.eachTile(() => {
    assign();
    space.kernels.addAssigned(centers, labels, sums.weight, sums.deviation);
    inertia += space.kernels.weightedSum(least);
  });
  return { ...sums.read(), objective: Float64Array.of(inertia) };
}
