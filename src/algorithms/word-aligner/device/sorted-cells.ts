import type { Task } from '../../../core/task.js';

/** A batch's cells, sorted by their entries, since kernels can gather but not scatter. */
export interface SortedCells {
  /** The table's entries that the batch uses, in ascending order. */
  readonly entries: Int32Array;
  /** Each cell's place among those. */
  readonly localOf: Int32Array;
  /** The cells, entry by entry, and where each entry's begin. */
  readonly order: Int32Array;
  readonly starts: Int32Array;
}

const CELLS_PER_TURN = 2 ** 20;

/** A counting sort that reuses its memory, so each result lasts only until the next. */
export class CellSorter {
  /** For each entry of the table: where its next cell goes, and its place among the batch's entries. */
  private readonly slots: Int32Array;
  private readonly localOf: Int32Array;
  private readonly order: Int32Array;
  private readonly entries: Int32Array;
  private readonly starts: Int32Array;

  constructor(tableSize: number, mostCells: number) {
    this.slots = new Int32Array(2 * tableSize);
    this.localOf = new Int32Array(mostCells);
    this.order = new Int32Array(mostCells);
    this.entries = new Int32Array(Math.min(tableSize, mostCells));
    this.starts = new Int32Array(this.entries.length + 1);
  }

  async sort(entryOf: Int32Array, task: Task): Promise<SortedCells> {
    const cells = entryOf.length;
    const inTurns = async (work: (first: number, end: number) => void): Promise<void> => {
      for (let first = 0; first < cells; first += CELLS_PER_TURN) {
        await task.checkpoint();
        work(first, Math.min(first + CELLS_PER_TURN, cells));
      }
    };
    this.slots.fill(0);
    await inTurns((first, end) => this.count(entryOf, first, end));
    const used = this.layOut();
    await inTurns((first, end) => this.place(entryOf, first, end));
    return {
      entries: this.entries.subarray(0, used),
      localOf: this.localOf.subarray(0, cells),
      order: this.order.subarray(0, cells),
      starts: this.starts.subarray(0, used + 1),
    };
  }

  private count(entryOf: Int32Array, first: number, end: number): void {
    const { slots } = this;
    for (let cell = first; cell < end; cell++) slots[2 * entryOf[cell]]++;
  }

  private layOut(): number {
    const { slots, entries, starts } = this;
    let used = 0;
    for (let slot = 0; slot < slots.length; slot += 2) {
      if (slots[slot] === 0) continue;
      entries[used] = slot >>> 1;
      starts[used + 1] = starts[used] + slots[slot];
      slots[slot] = starts[used];
      slots[slot + 1] = used++;
    }
    return used;
  }

  private place(entryOf: Int32Array, first: number, end: number): void {
    const { slots, localOf, order } = this;
    for (let cell = first; cell < end; cell++) {
      const slot = 2 * entryOf[cell];
      order[slots[slot]++] = cell;
      localOf[cell] = slots[slot + 1];
    }
  }
}
