import { pickRows } from '../../data/table.js';
import type { WeightedValues } from '../blocks.js';
import type { Kernels } from './compiled.js';
import { kernels as loadedKernels } from './module.js';

/** Where an array begins in the module's memory. */
export type Address = number;

/**
 * The module's memory, for one pass over one block. The rows go through it a tile at a time, so there
 * may be any number of them. A line is an array with one number for each row of a tile.
 */
export class Workspace {
  readonly kernels: Kernels = loadedKernels();
  readonly tileRows: number = this.kernels.TILE.value;
  /** The address of the tile's weights. */
  readonly weights: Address;
  private readonly rows: Address;
  private readonly panels: Address;
  private heap = new Float64Array(0);

  constructor(readonly block: WeightedValues) {
    this.kernels.begin(block.columns);
    this.weights = this.kernels.weights.value;
    this.rows = this.kernels.rows.value;
    this.panels = this.kernels.panels.value;
  }

  zeros(length: number): Address {
    return this.kernels.allocate(length);
  }

  lines(count = 1): Address {
    return this.zeros(count * this.tileRows);
  }

  copyOf(values: Float64Array): Address {
    const address = this.kernels.reserve(values.length);
    this.write(address, values);
    return address;
  }

  write(address: Address, values: Float64Array): void {
    this.numbers().set(values, address / 8);
  }

  /** Good until the next allocation. */
  view(address: Address, length: number): Float64Array {
    return this.numbers().subarray(address / 8, address / 8 + length);
  }

  /** The same, of 32-bit whole numbers. */
  list(address: Address, length: number): Int32Array {
    return new Int32Array(this.numbers().buffer, address, length);
  }

  read(address: Address, length: number): Float64Array {
    return this.view(address, length).slice();
  }

  /** Makes the rows from `first` to `end` the tile. */
  loadTile(first: number, end: number): void {
    const { kernels } = this;
    const { columns, values, rowScales, weights } = this.block;
    const tile = values.subarray(first * columns, end * columns);
    kernels.setSize(end - first);
    if (tile instanceof Float64Array) {
      this.write(this.rows, tile);
    } else {
      // Shared memory is copied byte by byte unless both sides are aligned alike.
      const narrow = this.panels + (tile.byteOffset % 8);
      new Float32Array(this.numbers().buffer, narrow, tile.length).set(tile);
      kernels.widen(narrow);
    }
    if (rowScales) {
      this.write(this.weights, rowScales.subarray(first, end));
      kernels.scaleRows(this.weights);
    }
    this.write(this.weights, weights.subarray(first, end));
  }

  /** Loads the listed rows a tile at a time, and tells `visit` where in the list each tile begins. */
  eachListed(list: Address, count: number, visit: (first: number) => void): void {
    const { block } = this;
    for (let first = 0; first < count; first += this.tileRows) {
      const chosen = this.list(list + 4 * first, Math.min(this.tileRows, count - first));
      this.kernels.setSize(chosen.length);
      pickRows(block, chosen, this.view(this.rows, chosen.length * block.columns));
      const weights = this.view(this.weights, chosen.length);
      for (let i = 0; i < chosen.length; i++) weights[i] = block.weights[chosen[i]];
      visit(first);
    }
  }

  /** Loads each tile in turn, and tells `visit` which of the block's rows it holds. */
  eachTile(visit: (first: number, end: number) => void): void {
    const { length } = this.block.weights;
    for (let first = 0; first < length; first += this.tileRows) {
      const end = Math.min(first + this.tileRows, length);
      this.loadTile(first, end);
      visit(first, end);
    }
  }

  /** N×`count`, from the lines that `fill` writes for each tile. */
  collect(lines: Address, count: number, fill: (first: number, end: number) => void): Float64Array {
    const results = new Float64Array(this.block.weights.length * count);
    const byRows = this.lines(count);
    this.eachTile((first, end) => {
      fill(first, end);
      this.kernels.transpose(lines, count, byRows);
      results.set(this.view(byRows, (end - first) * count), first * count);
    });
    return results;
  }

  /** A memory that grows leaves its old views empty. */
  private numbers(): Float64Array {
    if (this.heap.length === 0) this.heap = new Float64Array(this.kernels.memory.buffer);
    return this.heap;
  }
}
