/** Matrices are stored in blocks of this side, each row by row. */
export const SIDE = 16;
export const AREA = SIDE * SIDE;

/** A subgroup of 32 threads takes 4×4 blocks of the results. */
export const TENSOR_TILE = 4 * SIDE;
export const SUBGROUPS = 4;
export const TENSOR_ROWS = SUBGROUPS * TENSOR_TILE;

export const blocksAlong = (length: number): number => Math.ceil(length / SIDE);

/** The floats that so many rows take up as half floats. */
export const halvesSize = (rows: number, columns: number): number =>
  (blocksAlong(rows) * blocksAlong(columns) * AREA) / 2;
