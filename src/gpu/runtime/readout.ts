import type { Tensor } from './driver.js';

/** What recorded kernels will yield: the tensors to read back, and how to make a result of them. */
export class Readout<Result> {
  constructor(
    readonly tensors: readonly Tensor[],
    readonly decode: (values: Float32Array<ArrayBuffer>[]) => Result,
  ) {}

  map<Next>(convert: (result: Result) => Next): Readout<Next> {
    return new Readout(this.tensors, (values) => convert(this.decode(values)));
  }
}
