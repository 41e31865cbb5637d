import { type AbstractMatrix, WrapperMatrix1D } from 'ml-matrix';

/** An ml-matrix matrix (`get`, `getRow`, `to2DArray`, …) over one row-major typed array. */
export type ResultMatrix = AbstractMatrix & { readonly data: Float64Array };

export function resultMatrix(
  data: Float64Array,
  columns: number,
  rows: number = data.length / columns,
): ResultMatrix {
  return new WrapperMatrix1D(data as unknown as number[], { rows }) as unknown as ResultMatrix;
}
