import { product } from '../../core/arrays.js';
import { sumRows } from '../../kernels/portable/matrix/compiled.js';
import type { Commands } from './commands.js';
import type { Tensor } from './driver.js';
import { reshape } from './extents.js';
import { Readout } from './readout.js';

/** How many partial sums one thread adds up. */
const FAN_IN = 64;

/** Partial sums this small are read as they are: another launch would take longer. */
const WORTH_READING = 2 ** 12;

/** Sums over the first axis in stages, on the device, until `enough` floats or one row is left. */
export function reduce(gpu: Commands, tensor: Tensor, enough = 0): Tensor {
  const [parts, ...inner] = tensor.shape;
  const width = product(inner);
  // `sumRows` takes four columns at a time.
  if (parts === 1 || parts * width <= enough || width % 4 !== 0) return tensor;
  const groups = Math.ceil(parts / FAN_IN);
  const matrix = reshape(tensor, [parts, width]);
  const sums = gpu.launch(sumRows, [groups, width], { fanIn: FAN_IN }, matrix, parts);
  return reduce(gpu, reshape(sums, [groups, ...inner]), enough);
}

/** The column sums of a matrix, in float64, times `unit`. */
function addRows(matrix: Float32Array, width: number, unit: number): Float64Array {
  const sums = new Float64Array(width);
  for (let start = 0; start < matrix.length; start += width) {
    for (let j = 0; j < width; j++) sums[j] += matrix[start + j] * unit;
  }
  return sums;
}

/** The sums over each tensor's first axis, times `unit`. The last stage is float64. */
export function sumsOf(
  gpu: Commands,
  tensors: readonly Tensor[],
  unit = 1,
): Readout<Float64Array[]> {
  return new Readout(
    tensors.map((tensor) => reduce(gpu, tensor, WORTH_READING)),
    (partials) =>
      partials.map((values, i) => addRows(values, product(tensors[i].shape.slice(1)), unit)),
  );
}
