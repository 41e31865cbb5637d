import type { Matrix as MlMatrix } from 'ml-matrix';
import { range, rowOf, toRows } from '../../core/arrays.js';

export type Matrix = MlMatrix;

/** Set by `loadMatrix`, which the reference back end awaits before it runs a pass. */
export let Matrix: typeof MlMatrix;

export async function loadMatrix(): Promise<void> {
  ({ Matrix } = await import('../../data/ml-matrix.js'));
}

export function asMatrix(values: Float64Array, columns: number): Matrix {
  return new Matrix(toRows(values, columns));
}

export function byColumns(count: number, column: (index: number) => number[]): Matrix {
  return new Matrix(range(count).map(column)).transpose();
}

export function flat(matrix: Matrix): Float64Array {
  return Float64Array.from(matrix.to1DArray());
}

/** The rows of X, less row `index` of `points`. */
export function deviationsFrom(X: Matrix, points: Float64Array, index: number): Matrix {
  return X.clone().subRowVector(Array.from(rowOf(points, index, X.columns)));
}

export function mapEntries(
  matrix: Matrix,
  change: (value: number, row: number, column: number) => number,
): Matrix {
  return new Matrix(matrix.to2DArray().map((row, i) => row.map((value, j) => change(value, i, j))));
}
