import type { Values } from '../../data/grid.js';

/** A k-means fit's values, scales and weights, its two kinds of entries, and its crew's numbers. */
const MOST_SPARES = 6;

/**
 * Shared memory is freed only when every thread has collected it, and its size does not hurry them.
 * So the copies of one call are used again by the next.
 */
export class SharedCopies {
  private spares: WeakRef<ArrayBufferLike>[] = [];

  of<Numbers extends Values>(values: Numbers): Numbers {
    if (values.buffer instanceof SharedArrayBuffer) return values;
    const Type = values.constructor as new (
      buffer: ArrayBufferLike,
      offset: number,
      length: number,
    ) => Numbers;
    const copy = new Type(this.take(values.byteLength), 0, values.length);
    copy.set(values);
    return copy;
  }

  recycle({ buffer }: Values): void {
    this.spares = [new WeakRef(buffer), ...this.spares].slice(0, MOST_SPARES);
  }

  private take(bytes: number): ArrayBufferLike {
    const buffers = this.spares.map((spare) => spare.deref());
    const at = buffers.findIndex(
      (buffer) => buffer && buffer.byteLength >= bytes && buffer.byteLength <= 2 * bytes,
    );
    if (at >= 0) this.spares.splice(at, 1);
    return buffers[at] ?? new SharedArrayBuffer(bytes);
  }
}
