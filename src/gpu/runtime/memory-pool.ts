import type { Driver, Memory } from './driver.js';

/** The owner of all of a device's memory. It keeps scratch memory for the next pass. */
export class MemoryPool {
  /** What is allocated now, spare memory included. */
  heldFloats = 0;
  /** Smallest first. */
  private spare: Memory[] = [];

  constructor(private readonly driver: Driver) {}

  allocate(floats: number): Memory {
    const memory = this.driver.allocate(floats);
    this.heldFloats += memory.capacity;
    return memory;
  }

  destroy(memory: Memory): void {
    this.heldFloats -= memory.capacity;
    memory.destroy();
  }

  borrow(floats: number): Memory {
    const fitting = this.spare.findIndex(({ capacity }) => capacity >= floats);
    if (fitting >= 0) return this.spare.splice(fitting, 1)[0];
    // Replacing one that is too small keeps their number at what one pass needs.
    const tooSmall = this.spare.pop();
    if (tooSmall) this.destroy(tooSmall);
    return this.allocate(floats);
  }

  giveBack(memories: readonly Memory[]): void {
    // In this order, a pass that repeats gets the same memory for the same tensors.
    this.spare = memories.concat(this.spare).sort((a, b) => a.capacity - b.capacity);
  }

  drain(): void {
    for (const memory of this.spare.splice(0)) this.destroy(memory);
  }
}
