// The sizes at which a diagonal mixture is timed against the rows N, the components M and the columns D.
import { scaled } from './settings.js';

const ROWS = scaled(230_400);
const SIDES = [2, 4, 8, 16, 32, 64, 128];

/** The size at which Kumar et al. report 164 times their CPU reference. */
export const PUBLISHED = [ROWS, 32, 32];

export const SWEEP = [
  ...[1024, 4096, 16_384, 65_536, 230_400, 1_000_000]
    .map(scaled)
    .filter((rows) => rows >= 64)
    .map((rows) => ({ axis: 'N', x: rows, shape: [rows, 32, 32] })),
  ...SIDES.map((groups) => ({ axis: 'M', x: groups, shape: [ROWS, 32, groups] })),
  ...SIDES.map((columns) => ({ axis: 'D', x: columns, shape: [ROWS, columns, 32] })),
];

export const sizeOf = ([rows, columns, groups]) => rows * columns * groups;

/** For each row, component and column: subtract, scale, square and add, then two multiply-adds. */
const FLOPS = 8;

export const gflops = (shape, ms) => Number(((FLOPS * sizeOf(shape)) / ms / 1e6).toPrecision(3));
