import { clamp, largest } from '../../../core/arrays.js';
import type { Centers, Gaussians } from '../../../core/jobs.js';
import type { Frame } from '../../../data/frame.js';
import { FARTHEST } from '../../../gpu/runtime/device-rows.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { LARGEST_FACTOR, type Tile } from '../../../gpu/runtime/tile.js';
import {
  COLUMN_FACTS,
  NEVER,
  type ParameterLayout,
  type ParameterShape,
  parameterLayout,
  triangularIndex,
  vectorsIn,
} from '../../../kernels/wgsl/layout.js';

/** A job's parameters, in the frame's coordinates and laid out as tuned shaders read them. */
export class PackedParameters {
  readonly values: Float32Array<ArrayBuffer>;
  /** K×D: where the anchors are after rounding to float32, less where they were meant to be. */
  readonly error: Float64Array;
  /** Distances come out in multiples of this length. */
  readonly longest: number;
  private readonly layout: ParameterLayout;

  constructor(
    private readonly shape: ParameterShape,
    private readonly frame: Frame,
    { count, centers, metric }: Centers,
    anchors: Float64Array = centers,
  ) {
    const { columns, width } = shape;
    const { origin, unit } = frame;
    const layout = parameterLayout(shape);
    const values = new Float32Array(4 * layout.size);
    const error = new Float64Array(centers.length);
    const lengths = unit.map((length, d) => length * (metric?.scales?.[d] ?? 1));
    const longest = largest(lengths) || 1;
    const scales = lengths.map((length) => length / longest);
    values.fill(NEVER, 4 * layout.biases, 4 * layout.columnFacts);
    for (let k = 0, at = 0; k < count; k++) {
      const line = 4 * (layout.anchors + k * vectorsIn(columns));
      let norm = 0;
      for (let d = 0; d < columns; d++, at++) {
        const point = Math.fround(clamp((centers[at] - origin[d]) / unit[d], FARTHEST));
        const anchor = (anchors[at] - origin[d]) / unit[d];
        values[d * width + k] = point;
        values[line + d] = clamp(anchor, FARTHEST);
        error[at] = (values[line + d] - anchor) * unit[d];
        norm += (point * scales[d]) ** 2;
      }
      values[4 * layout.biases + k] = 0;
      values[4 * layout.norms + k] = norm;
    }
    this.layout = layout;
    this.values = values;
    this.error = error;
    this.longest = longest;
    this.setColumnFacts('scale', scales);
  }

  setColumnFacts(fact: keyof typeof COLUMN_FACTS, facts: Float64Array): void {
    this.values.set(
      facts,
      4 * (this.layout.columnFacts + COLUMN_FACTS[fact] * vectorsIn(facts.length)),
    );
  }

  /** Adds a mixture's factors, and its offsets less `level`. */
  setGaussians({ count, columns, dense, factors, offsets }: Gaussians, level: number): void {
    const { values, layout, shape, frame } = this;
    const first = 4 * layout.factors;
    const scaled = (at: number, d: number): number =>
      clamp(factors[at] * frame.unit[d], LARGEST_FACTOR);
    for (let k = 0, at = 0; k < count; k++) {
      values[4 * layout.biases + k] = Math.min(2 * (level - offsets[k]), 2e30);
      for (let j = 0; j < columns; j++, at++) {
        if (!dense) values[first + j * shape.width + k] = scaled(at, j);
        for (let d = 0; dense && d <= j; d++) {
          values[first + triangularIndex(shape, k, j, d)] = scaled(at * columns + d, d);
        }
      }
    }
  }

  upload({ gpu }: Tile): Tensor {
    return gpu.upload(this.values, [this.values.length]);
  }
}
