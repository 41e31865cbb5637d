/** A growing list of 32-bit integers. */
export class IntList {
  length = 0;
  private values = new Int32Array(1024);

  push(value: number): void {
    if (this.length === this.values.length) this.grow(1);
    this.values[this.length++] = value;
  }

  append(values: Int32Array): void {
    if (this.length + values.length > this.values.length) this.grow(values.length);
    this.values.set(values, this.length);
    this.length += values.length;
  }

  toArray(): Int32Array {
    return this.values.slice(0, this.length);
  }

  private grow(more: number): void {
    const larger = new Int32Array(2 * (this.length + more));
    larger.set(this.values);
    this.values = larger;
  }
}
