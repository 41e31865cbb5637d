import type { ExactSums, ReassignJob } from '../../core/jobs.js';
import type { WeightedValues } from '../blocks.js';
import {
  copyLength,
  type Drift,
  driftAfter,
  type Entries,
  isNarrow,
  LIMIT,
  noDrift,
  noEntries,
} from '../bounds.js';
import { beginSums } from './exact-sums.js';
import { type Address, Workspace } from './workspace.js';

/** Brings a block's entries up to date with some centres, and sums the rows that move. It owns the module's memory. */
class Relabeller {
  /** Of the rows that it has moved. */
  readonly sums: () => ExactSums;
  private readonly space: Workspace;
  private readonly oldLabels: Address;
  private readonly labels: Address;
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
    this.sums = beginSums(space, job);
  }

  /** The rows that neither their limits nor their rounded copies show to keep their centres. */
  screen(earlier: Drift): number[] {
    const { space, block, limits, drift } = this;
    const { kernels, tileRows } = space;
    const length = copyLength(block.columns);
    const copies = space.lines(length);
    const before = space.copyOf(earlier);
    const list = new Int32Array(kernels.memory.buffer, kernels.LISTED.value, tileRows);
    const doubtful: number[] = [];
    this.eachUnsettled((listed, first, end) => {
      const kept = this.entries.copies.subarray(first * length, end * length);
      space.write(copies, kept);
      if (kernels.lacksCopies(copies, listed)) {
        space.loadTile(first, end);
        kernels.keepCopies(copies);
        kept.set(space.view(copies, kept.length));
      }
      const left = kernels.screenListed(limits, copies, listed, before, drift);
      for (let n = 0; n < left; n++) doubtful.push(first + list[n]);
    });
    return doubtful;
  }

  /** Measures every row in float64, as one that has no centre yet. */
  measureAll(): void {
    const { space } = this;
    space.view(this.oldLabels, space.tileRows).fill(-1);
    space.eachTile((first, end) => {
      this.entries.limits.set(this.measureTile(end - first), first * LIMIT.length);
      space.kernels.moveRelabelled(this.oldLabels, this.labels);
    });
  }

  /** The same for the chosen rows, which may have had a centre. */
  measure(chosen: number[]): void {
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
      space.kernels.moveRelabelled(this.oldLabels, this.labels);
    }
  }

  /** Visits each tile that has unsettled rows, with those listed, and keeps the limits that result. */
  private eachUnsettled(visit: (listed: number, first: number, end: number) => void): void {
    const { space, limits } = this;
    const rows = this.block.weights.length;
    for (let first = 0; first < rows; first += space.tileRows) {
      const end = Math.min(first + space.tileRows, rows);
      const kept = this.entries.limits.subarray(first * LIMIT.length, end * LIMIT.length);
      space.kernels.setSize(end - first);
      space.write(limits, kept);
      const listed = space.kernels.listUnsettled(limits, this.drift);
      if (listed === 0) continue;
      visit(listed, first, end);
      kept.set(space.view(limits, kept.length));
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

function reassignedByMarks(
  block: WeightedValues,
  marks: Float32Array,
  job: ReassignJob,
): ExactSums {
  const space = new Workspace(block);
  const { kernels } = space;
  const { oldStamp = NaN, stamp = 0 } = block.bounds?.history ?? {};
  kernels.prepareNarrow(space.copyOf(job.centers), job.count, space.copyOf(job.origin));
  const oldCenters = job.before ? space.copyOf(job.before) : 0;
  const sums = beginSums(space, job);
  const line = space.lines();
  const tile = new Float32Array(kernels.memory.buffer, line, space.tileRows);
  space.eachTile((first, end) => {
    tile.set(marks.subarray(first, end));
    kernels.moveNarrow(line, oldCenters, oldStamp, stamp);
    marks.set(tile.subarray(0, end - first), first);
  });
  return sums();
}

function isSettled({ limits }: Entries, row: number, drift: Drift): boolean {
  const at = row * LIMIT.length;
  const upper = limits[at + LIMIT.upper] + drift[1 + limits[at + LIMIT.label]];
  return upper < limits[at + LIMIT.lower] - drift[0];
}

export function reassigned(block: WeightedValues, job: ReassignJob): ExactSums {
  const { count, centers, before } = job;
  const entries = block.bounds?.entries ?? noEntries(block.weights.length, job);
  if (isNarrow(job)) return reassignedByMarks(block, entries.marks, job);
  const then = block.bounds?.history.before ?? noDrift(count);
  const now = block.bounds?.history.now ?? driftAfter(then, before ?? centers, centers);
  let relabeller = new Relabeller(block, entries, job, now);
  if (!before) {
    relabeller.measureAll();
  } else {
    const doubtful = relabeller.screen(then);
    // The last pass has left each row's old centre in its entry, but for ties and lost entries.
    const unknown = doubtful.filter((row) => !isSettled(entries, row, then));
    if (unknown.length > 0) {
      new Relabeller(block, entries, { ...job, centers: before }, then).measure(unknown);
      relabeller = new Relabeller(block, entries, job, now);
    }
    relabeller.measure(doubtful);
  }
  return relabeller.sums();
}
