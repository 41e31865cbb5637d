import type {
  DivisionJob,
  ExpectedMoments,
  Gaussians,
  Likelihoods,
  Moments,
  MomentsJob,
} from '../../core/jobs.js';
import type { WeightedValues } from '../blocks.js';
import { assigner, centerSums } from './centers.js';
import { type Address, Workspace } from './workspace.js';

/** The E-step's lines for a tile. */
class TileExpectation {
  /** M lines: costs, −log(α·N(x)), and then densities relative to each row's largest. */
  readonly cells: Address;
  readonly leastCosts: Address;
  readonly totals: Address;
  readonly logDensities: Address;
  private readonly means: Address;
  private readonly factors: Address;
  private readonly offsets: Address;

  constructor(
    private readonly space: Workspace,
    private readonly gaussians: Gaussians,
  ) {
    const { count, dense } = gaussians;
    const factors = space.copyOf(gaussians.factors);
    this.factors = dense ? space.kernels.packFactors(factors, count) : factors;
    this.means = space.copyOf(gaussians.means);
    this.offsets = space.copyOf(gaussians.offsets);
    this.cells = space.lines(count);
    this.leastCosts = space.lines();
    this.totals = space.lines();
    this.logDensities = space.lines();
  }

  findCosts(): void {
    const { kernels } = this.space;
    const { count, columns, dense } = this.gaussians;
    kernels.fillPanels();
    if (dense) kernels.whitenedDistances(this.means, count, this.factors, this.cells);
    else kernels.scaledDistances(this.means, count, this.factors, columns, this.cells);
    kernels.toCosts(this.cells, count, this.offsets, this.leastCosts);
  }

  findDensities(): void {
    const { space, gaussians, cells, leastCosts, totals } = this;
    this.findCosts();
    space.kernels.toDensities(cells, gaussians.count, leastCosts, totals, this.logDensities);
  }
}

/** Room for the moments. A row's share of a component is its entry of that line, times its scale. */
function momentSums(
  space: Workspace,
  points: Float64Array,
  dense: boolean,
): { add: (lines: Address, scales: Address) => void; read: () => Moments } {
  const { kernels } = space;
  const { columns } = space.block;
  const count = points.length / columns;
  const length = points.length * (dense ? columns : 1);
  const anchors = space.copyOf(points);
  const { weight, deviation, read } = centerSums(space, { count, columns });
  const scatter = space.zeros(length);
  if (dense) kernels.prepareDenseScatter();
  return {
    add: (lines, scales) =>
      kernels.addMoments(lines, scales, count, anchors, weight, deviation, scatter, dense),
    read() {
      if (dense) kernels.mirror(scatter, count);
      return { ...read(), scatter: space.read(scatter, length) };
    },
  };
}

export function likeliestLabels(block: WeightedValues, gaussians: Gaussians): Float64Array {
  const space = new Workspace(block);
  const step = new TileExpectation(space, gaussians);
  const labels = space.lines();
  return space.collect(labels, 1, () => {
    step.findCosts();
    space.kernels.findSmallest(step.cells, gaussians.count, labels, step.leastCosts);
  });
}

export function logDensities(block: WeightedValues, gaussians: Gaussians): Float64Array {
  const space = new Workspace(block);
  const step = new TileExpectation(space, gaussians);
  return space.collect(step.logDensities, 1, () => step.findDensities());
}

export function responsibilities(block: WeightedValues, gaussians: Gaussians): Float64Array {
  const space = new Workspace(block);
  const step = new TileExpectation(space, gaussians);
  return space.collect(step.cells, gaussians.count, () => {
    step.findDensities();
    space.kernels.normalize(step.cells, gaussians.count, step.totals);
  });
}

export function likelihoods(block: WeightedValues, gaussians: Gaussians): Likelihoods {
  const space = new Workspace(block);
  const step = new TileExpectation(space, gaussians);
  let logLikelihood = 0;
  let classified = 0;
  space.eachTile(() => {
    step.findDensities();
    logLikelihood += space.kernels.weightedSum(step.logDensities);
    classified -= space.kernels.weightedSum(step.leastCosts);
  });
  return { logLikelihood: Float64Array.of(logLikelihood), classified: Float64Array.of(classified) };
}

export function moments(
  block: WeightedValues,
  { gaussians, anchors }: MomentsJob,
): ExpectedMoments {
  const space = new Workspace(block);
  const step = new TileExpectation(space, gaussians);
  const sums = momentSums(space, anchors, gaussians.dense);
  const scales = space.lines();
  let logLikelihood = 0;
  space.eachTile(() => {
    step.findDensities();
    space.kernels.weightsOver(step.totals, scales);
    sums.add(step.cells, scales);
    logLikelihood += space.kernels.weightedSum(step.logDensities);
  });
  return { ...sums.read(), logLikelihood: Float64Array.of(logLikelihood) };
}

export function divisionMoments(block: WeightedValues, job: DivisionJob): Moments {
  const space = new Workspace(block);
  const { labels, assign } = assigner(space, job);
  const sums = momentSums(space, job.anchors, job.dense);
  const shares = space.lines(job.count);
  space.eachTile(() => {
    assign();
    space.kernels.fillPanels();
    space.kernels.fillByLabel(labels, job.count, shares);
    sums.add(shares, space.weights);
  });
  return sums.read();
}
