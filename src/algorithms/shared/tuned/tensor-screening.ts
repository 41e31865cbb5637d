import { roundUp } from '../../../core/arrays.js';
import type { Centers } from '../../../core/jobs.js';
import type { Commands } from '../../../gpu/runtime/commands.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import type { Tile } from '../../../gpu/runtime/tile.js';
import type { Target } from '../../../gpu/runtime/tiling.js';
import type { ParameterShape } from '../../../kernels/wgsl/layout.js';
import { tensorScreen, toHalves } from '../../../kernels/wgsl/on-demand.js';
import {
  halvesSize,
  SIDE,
  TENSOR_ROWS,
  TENSOR_TILE,
} from '../../../kernels/wgsl/product/tensor-tiles.js';
import type { Scored, Scoring } from './scoring.js';

/**
 * Whether the rows are rounded to half floats in each pass, or once for iterations that run together.
 * A fit that keeps them rounds them for its lone passes too, which spares compiling another screen.
 */
export type TensorScreen = 'rounding' | 'keeping';

/** The rows and the centres as half floats, each with its length and that of what the rounding lost. */
export type Halves = Record<'halfRows' | 'rowLengths' | 'halfCenters' | 'centerLengths', Tensor>;

/** Rounding the rows takes as long as multiplying them by some dozens of centres. */
const LEAST_CLUSTERS_TO_ROUND = 96;

/** Kept rows take no more memory than one stored tile's would. */
const MOST_KEPT_VALUES = 2 ** 28;

export function tensorScreenFor(
  { count, columns }: Pick<Centers, 'count' | 'columns'>,
  { rows, traits }: Target,
  runs: number,
): TensorScreen | undefined {
  if (!traits.tensorCores) return undefined;
  if (runs > 1 && rows * columns <= MOST_KEPT_VALUES) return 'keeping';
  return count >= LEAST_CLUSTERS_TO_ROUND ? 'rounding' : undefined;
}

const roomForRows = (gpu: Commands, rows: number, columns: number): Partial<Halves> => ({
  halfRows: gpu.scratch([halvesSize(rows, columns)]),
  rowLengths: gpu.scratch([rows, 2]),
});

/** What all tiles of a pass share. The largest has so many `rows`. */
export function screenScratch(gpu: Commands, scoring: Scoring, rows: number): Partial<Halves> {
  const { columns, width } = scoring.plan;
  const centers = roundUp(width, TENSOR_TILE);
  const keepsRows = scoring.tensorScreen === 'keeping' && gpu.repeats > 1;
  return {
    halfCenters: gpu.scratch([halvesSize(centers, columns)]),
    centerLengths: gpu.scratch([centers, 2]),
    ...(!keepsRows && roomForRows(gpu, rows, columns)),
  };
}

const halvingGroups = (rows: number): number[] => [
  TENSOR_TILE / SIDE,
  Math.ceil(rows / TENSOR_TILE),
];

export function recordTensorScreen(
  { gpu, data, paddedRows }: Tile,
  { columns, width, factors }: ParameterShape,
  shared: Scored,
): void {
  const shape = { columns, width, factors };
  const once = !shared.halfRows;
  const scored = { ...shared, ...(once && roomForRows(gpu, paddedRows, columns)), data };
  const rows = { ...scored, halves: scored.halfRows, lengths: scored.rowLengths };
  const centers = { ...scored, halves: scored.halfCenters, lengths: scored.centerLengths };
  gpu.dispatch(toHalves({ ...shape, of: 'rows' }), halvingGroups(paddedRows), rows, {}, { once });
  gpu.dispatch(toHalves({ ...shape, of: 'centers' }), halvingGroups(width), centers);
  gpu.dispatch(tensorScreen(shape), [paddedRows / TENSOR_ROWS], scored);
}
