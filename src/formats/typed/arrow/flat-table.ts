import { check } from '../../damage.js';

/** A table of FlatBuffers, in which Arrow writes its metadata. No read goes past the buffer. */
export class FlatTable {
  private constructor(
    private readonly view: DataView,
    readonly position: number,
  ) {}

  static root(bytes: Uint8Array): FlatTable {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    return new FlatTable(view, view.getUint32(0, true));
  }

  /** A whole number of so many bytes. One that is absent is 0. */
  integer(slot: number, bytes: 1 | 2 | 4 | 8): number {
    const at = this.find(slot);
    return at && this.integerAt(at, bytes);
  }

  table(slot: number): FlatTable | undefined {
    const at = this.find(slot);
    return at ? new FlatTable(this.view, this.follow(at)) : undefined;
  }

  tables(slot: number): FlatTable[] {
    return this.items(slot, 4).map((at) => new FlatTable(this.view, this.follow(at)));
  }

  /** A vector of structures, each of whole numbers that have these sizes. */
  structures(slot: number, sizes: readonly (4 | 8)[]): number[][] {
    const offsets = sizes.map((_, d) => sizes.slice(0, d).reduce((sum, size) => sum + size, 0));
    const stride = sizes.reduce((sum, size) => sum + size, 0);
    return this.items(slot, stride).map((at) =>
      sizes.map((size, d) => this.integerAt(at + offsets[d], size)),
    );
  }

  private integerAt(at: number, bytes: 1 | 2 | 4 | 8): number {
    if (bytes === 8) return Number(this.view.getBigInt64(at, true));
    if (bytes === 4) return this.view.getInt32(at, true);
    return bytes === 2 ? this.view.getInt16(at, true) : this.view.getUint8(at);
  }

  /** Where each item of a vector starts. */
  private items(slot: number, stride: number): number[] {
    const at = this.find(slot);
    if (!at) return [];
    const start = this.follow(at) + 4;
    const length = this.view.getUint32(start - 4, true);
    check(start + length * stride <= this.view.byteLength, 'its metadata is damaged');
    return Array.from({ length }, (_, item) => start + item * stride);
  }

  /** Where a field lies, or 0 if it is absent. */
  private find(slot: number): number {
    const fields = this.position - this.integerAt(this.position, 4);
    const entry = 4 + 2 * slot;
    const offset = entry < this.integerAt(fields, 2) ? this.integerAt(fields + entry, 2) : 0;
    check(offset >= 0, 'its metadata is damaged');
    return offset && this.position + offset;
  }

  private follow(at: number): number {
    return at + this.view.getUint32(at, true);
  }
}
