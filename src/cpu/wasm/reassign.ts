import type { ExactSums, ReassignJob } from '../../core/jobs.js';
import type { WeightedValues } from '../blocks.js';
import {
  copyLength,
  type Drift,
  driftAfter,
  type Entries,
  entriesBetween,
  LIMIT,
  noDrift,
  noEntries,
} from '../bounds.js';
import { type Address, Workspace } from './workspace.js';

/** Brings a block's entries up to date with one set of centres. It owns the module's memory. */
class Relabeller {
  readonly space: Workspace;
  readonly oldLabels: Address;
  readonly labels: Address;
  private readonly centers: Address;
  private readonly distances: Address;
  private readonly others: Address;
  private readonly limits: Address;
  private readonly drift: Address;

  constructor(
    private readonly block: WeightedValues,
    private readonly entries: Entries,
    private readonly job: ReassignJob,
    drift: Drift,
  ) {
    const space = new Workspace(block);
    this.space = space;
    this.centers = space.copyOf(job.centers);
    this.drift = space.copyOf(drift);
    this.oldLabels = space.lines();
    this.labels = space.lines();
    this.distances = space.lines();
    this.others = space.lines();
    this.limits = space.lines(LIMIT.length);
    space.kernels.prepareScreen(this.centers, job.count, space.copyOf(job.origin));
  }

  /** The rows that neither their limits nor their rounded copies show to keep their centres. */
  screen(earlier: Drift): number[] {
    const { space, block, limits, drift } = this;
    const { kernels, tileRows } = space;
    const copies = space.lines(copyLength(block.columns));
    const before = space.copyOf(earlier);
    const list = new Int32Array(kernels.memory.buffer, kernels.LISTED.value, tileRows);
    const doubtful: number[] = [];
    for (let first = 0; first < block.weights.length; first += tileRows) {
      const end = Math.min(first + tileRows, block.weights.length);
      const tile = entriesBetween(this.entries, block.columns, first, end);
      kernels.setSize(end - first);
      space.write(limits, tile.limits);
      const listed = kernels.listUnsettled(limits, drift);
      if (listed === 0) continue;
      space.write(copies, tile.copies);
      if (kernels.lacksCopies(copies)) {
        space.loadTile(first, end);
        kernels.keepCopies(copies);
        tile.copies.set(space.view(copies, tile.copies.length));
      }
      const left = kernels.screenListed(limits, copies, listed, before, drift);
      for (let n = 0; n < left; n++) doubtful.push(first + list[n]);
      tile.limits.set(space.view(limits, tile.limits.length));
    }
    return doubtful;
  }

  /** Measures every row in float64, as one that has no centre yet. `visit` follows each tile. */
  measureAll(visit: () => void): void {
    const { space } = this;
    space.view(this.oldLabels, space.tileRows).fill(-1);
    space.eachTile((first, end) => {
      this.entries.limits.set(this.measureTile(end - first), first * LIMIT.length);
      visit();
    });
  }

  /** The same for the chosen rows, which may have had a centre. */
  measure(chosen: number[], visit?: () => void): void {
    const { space } = this;
    const { limits } = this.entries;
    for (let first = 0; first < chosen.length; first += space.tileRows) {
      const rows = chosen.slice(first, first + space.tileRows);
      space.loadRows(rows);
      const renewed = this.measureTile(rows.length);
      const oldLabels = space.view(this.oldLabels, rows.length);
      for (let i = 0; i < rows.length; i++) {
        const at = LIMIT.length * rows[i];
        oldLabels[i] = limits[at + LIMIT.label];
        for (let j = 0; j < LIMIT.length; j++) limits[at + j] = renewed[i * LIMIT.length + j];
      }
      visit?.();
    }
  }

  /** Returns the tile's new limits. */
  private measureTile(size: number): Float64Array {
    const { space, limits, labels, distances, others } = this;
    space.kernels.findNearest(this.centers, this.job.count, labels, distances, others);
    space.kernels.renewLimits(limits, labels, distances, others, this.drift);
    return space.view(limits, size * LIMIT.length);
  }
}

function isSettled({ limits }: Entries, row: number, drift: Drift): boolean {
  const at = row * LIMIT.length;
  const upper = limits[at + LIMIT.upper] + drift[1 + limits[at + LIMIT.label]];
  return upper < limits[at + LIMIT.lower] - drift[0];
}

export function reassigned(block: WeightedValues, job: ReassignJob): ExactSums {
  const { count, columns, centers, before } = job;
  const entries = block.bounds?.entries ?? noEntries(block.weights.length, columns);
  const then = block.bounds?.history.before ?? noDrift(count);
  const now = block.bounds?.history.now ?? driftAfter(then, before ?? centers, centers);
  let relabeller = new Relabeller(block, entries, job, now);
  const doubtful = before && relabeller.screen(then);
  // The last pass has left each row's old centre in its entry, but for ties and lost entries.
  const unknown = doubtful?.filter((row) => !isSettled(entries, row, then)) ?? [];
  if (before && unknown.length > 0) {
    new Relabeller(block, entries, { ...job, centers: before }, then).measure(unknown);
    relabeller = new Relabeller(block, entries, job, now);
  }
  const { space, oldLabels, labels } = relabeller;
  const length = count * (columns + 1);
  // The loops work on pairs, and so touch one number past the end of each of these.
  const [rounders, coarse, fine] = [job.rounders.length, length, length].map((size) =>
    space.zeros(size + 1),
  );
  space.write(rounders, job.rounders);
  const addMoved = (): void => space.kernels.addMoved(oldLabels, labels, rounders, coarse, fine);
  if (doubtful) relabeller.measure(doubtful, addMoved);
  else relabeller.measureAll(addMoved);
  return { coarse: space.read(coarse, length), fine: space.read(fine, length) };
}
