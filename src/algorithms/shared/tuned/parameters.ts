import { largest } from '../../../core/arrays.js';
import type { Centers, Gaussians } from '../../../core/jobs.js';
import type { Frame } from '../../../data/frame.js';
import { inRange, LARGEST_FACTOR } from '../../../gpu/runtime/extents.js';
import {
  COLUMN_FACTS,
  NEVER,
  NOTES,
  type ParameterLayout,
  type ParameterShape,
  parameterLayout,
  productIndex,
  triangularIndex,
  vectorsIn,
  whiteningLayout,
  whiteningSize,
} from '../../../kernels/wgsl/layout.js';

/** This many clusters' entries in one column fill a line of the cache. */
const CACHE_LINE = 16;

const finite = (factor: number): number => inRange(factor, LARGEST_FACTOR);

/** A job's parameters, in the frame's coordinates and laid out as tuned shaders read them. */
export class PackedParameters {
  /** Distances come out in multiples of this length. */
  readonly longest: number;
  /** Only after `setWhitening`. */
  whitening?: Float32Array;
  private packed: Float32Array<ArrayBuffer>;
  private readonly layout: ParameterLayout;
  private anchorError?: Float64Array;

  constructor(
    private readonly shape: ParameterShape,
    private readonly frame: Frame,
    job: Centers,
    private readonly anchors: Float64Array = job.centers,
  ) {
    const lengths = frame.unit.map((length, d) => length * (job.metric?.scales?.[d] ?? 1));
    this.longest = largest(lengths) || 1;
    this.layout = parameterLayout(shape);
    this.packed = new Float32Array(4 * this.layout.size);
    const scales = lengths.map((length) => length / this.longest);
    this.setPoints(job, scales);
    this.setColumnFacts('scale', scales);
  }

  /** All that scoring the rows needs. */
  get withoutAnchors(): Float32Array<ArrayBuffer> {
    return this.packed.subarray(0, 4 * this.layout.anchors);
  }

  get values(): Float32Array<ArrayBuffer> {
    this.anchorError ??= this.setAnchors();
    return this.packed;
  }

  /** K×D: where the anchors are after rounding to float32, less where they were meant to be. */
  get error(): Float64Array {
    return (this.anchorError ??= this.setAnchors());
  }

  setColumnFacts(fact: keyof typeof COLUMN_FACTS, facts: Float64Array): void {
    this.packed.set(
      facts,
      4 * (this.layout.columnFacts + COLUMN_FACTS[fact] * vectorsIn(facts.length)),
    );
  }

  /** Adds a mixture's factors, and its offsets less `level`. */
  setGaussians({ count, columns, dense, factors, offsets }: Gaussians, level: number): void {
    const { packed: values, layout, shape, frame } = this;
    const first = 4 * layout.factors;
    const { unit } = frame;
    // From one column's entry in a triangular factor to the next.
    const step = triangularIndex(shape, 0, 0, 1);
    for (let k = 0, at = 0; k < count; k++) {
      values[4 * layout.biases + k] = Math.min(2 * (level - offsets[k]), 2e30);
      for (let j = 0; j < columns; j++, at++) {
        if (!dense) values[first + j * shape.width + k] = finite(factors[at] * unit[j]);
        const row = dense ? first + triangularIndex(shape, k, j, 0) : 0;
        for (let d = 0; dense && d <= j; d++) {
          values[row + d * step] = finite(factors[at * columns + d] * unit[d]);
        }
      }
    }
  }

  /** Makes room for whitened sums, and marks some components for them. It comes after `setGaussians`. */
  setWhitening(marked: readonly number[]): void {
    const { values, shape, layout } = this;
    const { columns } = shape;
    const { whitening, corrections, size } = whiteningLayout(shape);
    this.packed = new Float32Array(4 * size);
    this.packed.set(values);
    const own = this.packed.subarray(4 * whitening, 4 * corrections);
    for (const k of marked) {
      const notes = 4 * k * whiteningSize(shape);
      own[notes + NOTES.isWhitened] = 1;
      for (let a = 0; shape.factors === 'triangular' && a < columns; a++) {
        for (let b = 0; b <= a; b++) {
          const entry = values[4 * layout.factors + triangularIndex(shape, k, a, b)];
          own[notes + 4 + productIndex(a, b)] = entry;
        }
      }
    }
    this.whitening = own;
  }

  private setPoints({ count, columns, centers, biases }: Centers, scales: Float64Array): void {
    const { packed, layout, shape, frame } = this;
    const { width } = shape;
    const norms = new Float64Array(count);
    for (let first = 0; first < count; first += CACHE_LINE) {
      const end = Math.min(first + CACHE_LINE, count);
      for (let d = 0; d < columns; d++) {
        const origin = frame.origin[d];
        const perUnit = 1 / frame.unit[d];
        for (let k = first; k < end; k++) {
          const point = Math.fround(inRange((centers[k * columns + d] - origin) * perUnit));
          const scaled = point * scales[d];
          packed[d * width + k] = point;
          norms[k] += scaled * scaled;
        }
      }
    }
    packed.fill(NEVER, 4 * layout.biases, 4 * layout.columnFacts);
    packed.fill(0, 4 * layout.biases, 4 * layout.biases + count);
    biases?.forEach((bias, k) => {
      packed[4 * layout.biases + k] = Math.min(bias / this.longest ** 2, 1e30);
      norms[k] += packed[4 * layout.biases + k];
    });
    packed.set(norms, 4 * layout.norms);
  }

  /** Returns their rounding errors. */
  private setAnchors(): Float64Array {
    const { packed, anchors, layout } = this;
    const { origin, unit } = this.frame;
    const columns = origin.length;
    const perUnit = unit.map((length) => 1 / length);
    const error = new Float64Array(anchors.length);
    for (let k = 0, at = 0; at < anchors.length; k++) {
      const line = 4 * (layout.anchors + k * vectorsIn(columns));
      for (let d = 0; d < columns; d++, at++) {
        const anchor = (anchors[at] - origin[d]) * perUnit[d];
        const rounded = Math.fround(inRange(anchor));
        packed[line + d] = rounded;
        error[at] = (rounded - anchor) * unit[d];
      }
    }
    return error;
  }
}
