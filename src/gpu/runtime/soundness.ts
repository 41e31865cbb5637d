import { range, total } from '../../core/arrays.js';
import { knownAnswers } from '../../kernels/portable/matrix/compiled.js';
import { splitKnownAnswer, tensorKnownAnswer } from '../../kernels/wgsl/on-demand.js';
import { SIDE } from '../../kernels/wgsl/product/tensor-tiles.js';
import type { Commands } from './commands.js';
import type { Device } from './device.js';
import { RUN } from './extents.js';

const [HEIGHT, WIDTH] = [5, 7];

/** Beside this, the gaps below take all of float32's digits. */
const ORIGIN = 4096;

/** Float32 sums are a hundred times closer than this, and half floats ten times farther. */
const TOLERANCE = 1e-4;

const gapAt = (at: number): number => (1 + ((at * at) % 4093)) / 2048;

function expectedAt(y: number, x: number): number[] {
  const gaps = range(RUN).map((i) => gapAt((y * RUN + i) * WIDTH + x));
  const sum = (term: (gap: number) => number): number => total(gaps.map(term));
  const squares = sum((gap) => gap * gap);
  return [squares, sum((gap) => Math.exp(-gap)), sum((gap) => gap ** 1.5), Math.log(squares)];
}

/** Some old phones compile every kernel, and compute them wrongly. Rejects if the device fails. */
export async function computesCorrectly(device: Device): Promise<boolean> {
  const values = new Float32Array(HEIGHT * RUN * WIDTH).map((_, at) => ORIGIN + gapAt(at));
  const [answers] = await device.use(() =>
    device.turn((gpu) => {
      const input = gpu.upload(values, [HEIGHT, RUN, WIDTH]);
      return gpu.read(gpu.launch(knownAnswers, [HEIGHT, 4 * WIDTH], { run: RUN }, input, ORIGIN));
    }),
  );
  return range(HEIGHT * WIDTH).every((thread) =>
    expectedAt(Math.floor(thread / WIDTH), thread % WIDTH).every(
      (expected, lane) => Math.abs(answers[4 * thread + lane] / expected - 1) <= TOLERANCE,
    ),
  );
}

/** The half float of a whole number from 1 to 1,024, as its bits. */
function halfBits(value: number): number {
  const exponent = 31 - Math.clz32(value);
  return ((15 + exponent) << 10) | ((value << (10 - exponent)) & 1023);
}

/** WebGPU's matrices are experimental, so their shaders may not even compile. */
export async function tensorCoresWork(device: Device): Promise<boolean> {
  const [rows, centers] = [7, 11].map((step) =>
    range(SIDE * SIDE).map((at) => 1 + ((step * at * at) % 1021)),
  );
  const asHalves = (values: number[]): Float32Array<ArrayBuffer> =>
    new Float32Array(Uint16Array.from(values, halfBits).buffer);
  const multiply = (gpu: Commands): Promise<Float32Array[]> => {
    const [halfRows, halfCenters] = [rows, centers].map((values) =>
      gpu.upload(asHalves(values), [values.length / 2]),
    );
    const products = gpu.scratch([SIDE * SIDE]);
    gpu.dispatch(tensorKnownAnswer(undefined), [1], { halfRows, halfCenters, products });
    return gpu.read(products);
  };
  const expected = (row: number, center: number): number =>
    total(range(SIDE).map((d) => rows[row * SIDE + d] * centers[center * SIDE + d]));
  return device
    .use(() => device.turn(multiply))
    .then(
      ([products]) =>
        products.every((product, at) => product === expected(at % SIDE, Math.floor(at / SIDE))),
      () => false,
    );
}

/** A product of split half floats is this close, and one that lost the low halves fifty times farther. */
const SPLIT_TOLERANCE = 4e-6;

const splitChecks = new WeakMap<Device, Promise<boolean>>();

async function checkSplitProducts(device: Device): Promise<boolean> {
  const area = SIDE * SIDE;
  // The low halves of these are too small for a normal half float.
  const values = new Float32Array(2 * area).map((_, at) => (1 + ((7 * at * at) % 1021)) / 8191);
  const [products] = await device.turn((gpu) => {
    const tensors = { values: gpu.upload(values, [2 * area]), products: gpu.scratch([area]) };
    gpu.dispatch(splitKnownAnswer(undefined), [1], tensors);
    return gpu.read(tensors.products);
  });
  const right = (y: number, x: number): number => values[area + y * SIDE + x];
  const expected = (y: number, x: number): number =>
    total(range(SIDE).map((d) => values[y * SIDE + d] * (right(d, x) + right(x, d))));
  return products.every(
    (product, at) =>
      Math.abs(product / expected(Math.floor(at / SIDE), at % SIDE) - 1) <= SPLIT_TOLERANCE,
  );
}

/** The same for products of split half floats. A device is asked once. */
export function splitProductsWork(device: Device): Promise<boolean> {
  const check = splitChecks.get(device) ?? checkSplitProducts(device).catch(() => false);
  splitChecks.set(device, check);
  return check;
}
