import type { FuzzyJob, FuzzyStatistics } from '../../core/jobs.js';
import type { WeightedValues } from '../blocks.js';
import { centerSums, measurer } from './centers.js';
import { type Address, Workspace } from './workspace.js';

interface Sharer {
  readonly shares: Address;
  readonly least: Address;
  readonly totals: Address;
  readonly squares: Address;
  /** Fills them for a tile, as assembly/fuzzy.ts describes. */
  readonly share: (raised: boolean) => void;
}

function sharer(space: Workspace, job: FuzzyJob): Sharer {
  const { kernels } = space;
  const { count, fuzziness } = job;
  const shares = space.lines(count);
  const [labels, least, totals, squares] = [1, 1, 1, 1].map((one) => space.lines(one));
  const measure = measurer(space, job, shares);
  const share = (raised: boolean): void => {
    measure();
    kernels.findSmallest(shares, count, labels, least);
    kernels.toShares(shares, count, least, fuzziness, raised, totals, squares);
  };
  return { shares, least, totals, squares, share };
}

export function memberships(block: WeightedValues, job: FuzzyJob): Float64Array {
  const space = new Workspace(block);
  const { shares, totals, share } = sharer(space, job);
  return space.collect(shares, job.count, () => {
    share(false);
    space.kernels.normalize(shares, job.count, totals);
  });
}

export function fuzzyStatistics(block: WeightedValues, job: FuzzyJob): FuzzyStatistics {
  const space = new Workspace(block);
  const { kernels } = space;
  const { shares, least, totals, squares, share } = sharer(space, job);
  const centers = space.copyOf(job.centers);
  const scales = space.lines();
  const sums = centerSums(space, job);
  let objective = 0;
  let crispness = 0;
  space.eachTile(() => {
    share(true);
    kernels.toRowTerms(totals, job.fuzziness, scales, least, squares);
    kernels.addDeviations(shares, scales, job.count, centers, sums.weight, sums.deviation);
    objective += kernels.weightedSum(least);
    crispness += kernels.weightedSum(squares);
  });
  return {
    ...sums.read(),
    objective: Float64Array.of(objective),
    crispness: Float64Array.of(crispness),
  };
}
