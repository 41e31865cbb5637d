import type { Moments, ReassignJob } from '../../core/jobs.js';
import { pickRows } from '../../data/table.js';
import type { WeightedValues } from '../blocks.js';
import { type Drift, driftAfter, ENTRY, entryLength, noDrift } from '../bounds.js';
import { centerSums } from './centers.js';
import { type Address, Workspace } from './workspace.js';

/** The fields of an entry that depend on the centres. */
const BOUND_FIELDS = ENTRY.rounded;

/** Brings a block's entries up to date with one set of centres. */
class Relabeller {
  readonly space: Workspace;
  readonly centers: Address;
  readonly oldLabels: Address;
  readonly labels: Address;
  readonly distances: Address;
  private readonly others: Address;
  private readonly tile: Address;
  private readonly own: Address;
  private readonly length: number;

  constructor(
    private readonly block: WeightedValues,
    private readonly entries: Float64Array,
    private readonly job: ReassignJob,
    private readonly drift: Drift,
  ) {
    const space = new Workspace(block);
    this.space = space;
    this.length = entryLength(block.columns);
    this.centers = space.copyOf(job.centers);
    this.own = space.copyOf(drift.own);
    this.oldLabels = space.lines();
    this.labels = space.lines();
    this.distances = space.lines();
    this.others = space.lines();
    this.tile = space.lines(this.length);
    space.kernels.prepareScreen(this.centers, job.count, space.copyOf(job.origin));
  }

  /** The rows that neither their bounds nor their rounded copies show to keep their centres. */
  screen(): number[] {
    const { space, tile, own, length, entries } = this;
    const { kernels, tileRows } = space;
    const { longest } = this.drift;
    const rows = entries.length / length;
    const doubtful: number[] = [];
    for (let first = 0; first < rows; first += tileRows) {
      const end = Math.min(first + tileRows, rows);
      const some = entries.subarray(first * length, end * length);
      kernels.setSize(end - first);
      space.write(tile, some);
      const listed = kernels.listUnsettled(tile, own, longest);
      if (listed === 0) continue;
      if (kernels.lacksCopies(tile, listed)) {
        space.loadTile(first, end);
        kernels.keepCopies(tile);
      }
      const left = kernels.screenListed(tile, listed, own, longest);
      const list = new Int32Array(kernels.memory.buffer, kernels.LISTED.value, left);
      for (let n = 0; n < left; n++) doubtful.push(first + list[n]);
      some.set(space.view(tile, some.length));
    }
    return doubtful;
  }

  /** Measures the chosen rows in float64, or else all, as new ones. `visit` follows each tile of them. */
  measure(chosen: number[] | undefined, visit?: () => void): void {
    const { space, block, entries, length, tile, labels, distances, others } = this;
    const { kernels } = space;
    const rows = chosen && {
      columns: block.columns,
      values: pickRows(block, chosen),
      weights: pickRows({ columns: 1, values: block.weights }, chosen),
    };
    space.eachTile((first, end) => {
      kernels.findNearest(this.centers, this.job.count, labels, distances, others);
      kernels.renewEntries(tile, labels, distances, others, this.own, this.drift.longest);
      const oldLabels = space.view(this.oldLabels, end - first);
      const renewed = space.view(tile, (end - first) * length);
      for (let i = 0; i < end - first; i++) {
        const entry = length * (chosen ? chosen[first + i] : first + i);
        oldLabels[i] = chosen ? entries[entry + ENTRY.label] : -1;
        for (let j = 0; j < BOUND_FIELDS; j++) entries[entry + j] = renewed[i * length + j];
      }
      visit?.();
    }, rows);
  }
}

/** The rows whose entries do not show their centres at this drift. */
function unsettled(entries: Float64Array, length: number, { own, longest }: Drift): number[] {
  const rows: number[] = [];
  for (let row = 0, at = 0; at < entries.length; row++, at += length) {
    const upper = entries[at + ENTRY.upper] + own[entries[at + ENTRY.label] | 0];
    if (!(upper < entries[at + ENTRY.lower] - longest)) rows.push(row);
  }
  return rows;
}

export function reassigned(block: WeightedValues, job: ReassignJob): Moments {
  const { count, columns, centers, before } = job;
  const length = entryLength(columns);
  const entries = block.bounds?.entries ?? new Float64Array(length * block.weights.length);
  const then = block.bounds?.before ?? noDrift(count);
  const now = block.bounds?.now ?? driftAfter(then, before ?? centers, centers);
  // The last pass has left each row's old centre in its entry, but for ties and lost entries.
  const unknown = before ? unsettled(entries, length, then) : [];
  if (before && unknown.length > 0) {
    new Relabeller(block, entries, { ...job, centers: before }, then).measure(unknown);
  }
  const relabeller = new Relabeller(block, entries, job, now);
  const { space, oldLabels, labels, distances } = relabeller;
  const { weight, deviation, read } = centerSums(space, job);
  const scatter = space.zeros(count);
  relabeller.measure(before && relabeller.screen(), () =>
    space.kernels.addMoved(relabeller.centers, oldLabels, labels, distances, weight, deviation, scatter),
  );
  return { ...read(), scatter: space.read(scatter, count) };
}
