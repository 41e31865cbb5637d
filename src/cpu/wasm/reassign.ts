import { firstAtLeast } from '../../core/arrays.js';
import type { ExactSums, ReassignJob } from '../../core/jobs.js';
import type { WeightedValues } from '../blocks.js';
import { copyLength, type Drift, driftAfter, type Entries, noDrift, noEntries } from '../bounds.js';
import { beginSums } from './exact-sums.js';
import { type Address, Workspace } from './workspace.js';

/** About this many numbers of the rows' copies are brought in at a time, so that they stay in the cache. */
const COPIES_AT_ONCE = 4096;

/** Brings a block's entries up to date with some centres, and sums the rows that move. It owns the module's memory. */
class Relabeller {
  private readonly space: Workspace;
  private readonly rows: number;
  private readonly limits: Address;
  private readonly centers: Address;
  private readonly drift: Address;
  private readonly copies: Address;
  private readonly rowsAtOnce: number;
  private readonly sums: () => ExactSums;

  constructor(
    block: WeightedValues,
    private readonly entries: Entries,
    private readonly job: ReassignJob,
    drift: Drift,
  ) {
    const space = new Workspace(block);
    const length = copyLength(block.columns);
    this.space = space;
    this.rows = block.weights.length;
    this.limits = space.copyOf(entries.limits);
    this.centers = space.copyOf(job.centers);
    this.drift = space.copyOf(drift);
    this.rowsAtOnce = Math.max(Math.floor(COPIES_AT_ONCE / length), space.tileRows);
    this.copies = space.kernels.reserve(this.rowsAtOnce * length);
    this.sums = beginSums(space, job);
    space.kernels.beginBounds(this.limits, this.rows);
    space.kernels.prepareScreen(this.centers, job.count, space.copyOf(job.origin));
  }

  /** Makes each row's entries afresh, and adds it to its centre's sums. */
  labelAll(): ExactSums {
    const { space, copies, drift } = this;
    const { kernels } = space;
    const length = copyLength(this.job.columns);
    space.view(this.limits, this.rows).fill(0);
    kernels.listUnsettled(drift);
    space.eachTile((first, end) => {
      kernels.keepCopies(copies);
      this.entries.copies.set(space.view(copies, (end - first) * length), first * length);
      kernels.screenUnsettled(first, end, copies, drift);
      kernels.addLabelled(first);
    });
    return this.measure(kernels.doubtful.value, kernels.doubtfulCount.value);
  }

  /** Whether the limits show each row's centre at an earlier drift. */
  knowsAll(drift: Drift): boolean {
    return this.space.kernels.listUnsettled(this.space.copyOf(drift)) === 0;
  }

  /** Measures each row that its limit does not settle. */
  measureUnsettled(): void {
    const { kernels } = this.space;
    this.measure(kernels.unsettled.value, kernels.listUnsettled(this.drift));
  }

  /** Moves the rows whose centre is no longer that of their limit. */
  relabel(): ExactSums {
    const { space, copies, drift } = this;
    const { kernels } = space;
    const length = copyLength(this.job.columns);
    const listed = space.list(kernels.unsettled.value, kernels.listUnsettled(drift));
    for (let first = 0, end = 0; first < listed.length; first = end) {
      const next = listed[first] + this.rowsAtOnce;
      end = next > listed[listed.length - 1] ? listed.length : firstAtLeast(listed, next);
      const [top, bottom] = [listed[first], listed[end - 1] + 1];
      space.write(copies, this.entries.copies.subarray(top * length, bottom * length));
      kernels.screenUnsettled(first, end, copies, drift);
    }
    space.eachListed(kernels.moved.value, kernels.movedCount.value, kernels.sumMoved);
    return this.measure(kernels.doubtful.value, kernels.doubtfulCount.value);
  }

  /** The last step: it measures the listed rows in float64, keeps the limits, and returns the sums. */
  private measure(list: Address, count: number): ExactSums {
    const { space } = this;
    const [labels, distances, others] = [space.lines(), space.lines(), space.lines()];
    space.eachListed(list, count, (first) => {
      space.kernels.findNearest(this.centers, this.job.count, labels, distances, others);
      space.kernels.renewMeasured(list + 4 * first, labels, distances, others, this.drift);
    });
    this.entries.limits.set(space.view(this.limits, this.rows));
    return this.sums();
  }
}

export function reassigned(block: WeightedValues, job: ReassignJob): ExactSums {
  const { count, centers, before } = job;
  const entries = block.bounds?.entries ?? noEntries(block.weights.length, job.columns);
  const then = block.bounds?.history.before ?? noDrift(count);
  const now = block.bounds?.history.now ?? driftAfter(then, before ?? centers, centers);
  const relabeller = new Relabeller(block, entries, job, now);
  if (!before) return relabeller.labelAll();
  // The last pass has left each row's old centre in its limit, but for ties and lost entries.
  if (relabeller.knowsAll(then)) return relabeller.relabel();
  const earlier = new Relabeller(block, entries, { ...job, centers: before }, then);
  if (entries.copies[0] === 0) earlier.labelAll();
  else earlier.measureUnsettled();
  return new Relabeller(block, entries, job, now).relabel();
}
