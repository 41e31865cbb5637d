const lowestBit = (bits: number): number => 31 - Math.clz32(bits & -bits);

/** A bit set of whole numbers below a limit. They come out in order without a sort. */
export class IntSet {
  private readonly bits: Int32Array;
  /**
   * A bit here is set for each element of `bits` that is not 0, so that `take` can skip the rest.
   */
  private readonly used: Int32Array;
  private readonly taken: Int32Array;

  constructor(limit: number) {
    this.bits = new Int32Array(Math.ceil(limit / 32));
    this.used = new Int32Array(Math.ceil(limit / 1024));
    this.taken = new Int32Array(limit);
  }

  add(value: number): void {
    this.bits[value >> 5] |= 1 << (value & 31);
    this.used[value >> 10] |= 1 << ((value >> 5) & 31);
  }

  /**
   * Empties the set, and returns its numbers in ascending order. The next call reuses the array.
   */
  take(): Int32Array {
    const { bits, used, taken } = this;
    let count = 0;
    for (let group = 0; group < used.length; group++) {
      for (let words = used[group]; words !== 0; words &= words - 1) {
        const word = 32 * group + lowestBit(words);
        for (let rest = bits[word]; rest !== 0; rest &= rest - 1)
          taken[count++] = 32 * word + lowestBit(rest);
        bits[word] = 0;
      }
      used[group] = 0;
    }
    return taken.subarray(0, count);
  }
}
