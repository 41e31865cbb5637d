import type { TunedForm } from '../../../backends/pass.js';
import { largest, roundUp, total } from '../../../core/arrays.js';
import type { Centers, Cost } from '../../../core/jobs.js';
import { type AdapterTraits, LEAST_SCREENED_COLUMNS } from '../../../core/kernel.js';
import { reshape } from '../../../gpu/runtime/commands.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { Readout } from '../../../gpu/runtime/readout.js';
import type { Tile } from '../../../gpu/runtime/tile.js';
import type { Target } from '../../../gpu/runtime/tiling.js';
import {
  clearCounter,
  shareMatrix,
  tensorScreen,
  tiledProduct,
  toHalves,
} from '../../../kernels/wgsl/on-demand.js';
import type { FoldName } from '../../../kernels/wgsl/product/folds.js';
import type { MeasureName } from '../../../kernels/wgsl/product/measures.js';
import {
  blocksAlong,
  halvesSize,
  TENSOR_ROWS,
  TENSOR_TILE,
} from '../../../kernels/wgsl/product/tensor-tiles.js';
import type { ProductPlan } from '../../../kernels/wgsl/product/tiled-product.js';
import {
  FACTORS_OF,
  productTiles,
  rowsOf,
  secondLookTiles,
  widthOfTiles,
} from '../../../kernels/wgsl/product/tiles.js';
import type { ShareName } from '../../../kernels/wgsl/sums/shares.js';
import { shareMatrixGroups } from '../../../kernels/wgsl/sums/tiles.js';
import type { PackedParameters } from './parameters.js';

/** The first half of a tuned pass, for one job. */
export interface Scoring {
  readonly plan: ProductPlan;
  readonly count: number;
  readonly traits: AdapterTraits;
  readonly onTensorCores?: boolean;
  readonly settings: Readonly<Record<string, number>>;
}

/** What the product writes for a tile. Each tile of a pass uses the same memory in its turn. */
export type Scored = Readonly<Record<'first' | 'second' | 'terms' | 'parameters', Tensor>> &
  Readonly<
    Partial<
      Record<
        'scores' | 'doubtful' | 'halfRows' | 'rowLengths' | 'halfCenters' | 'centerLengths',
        Tensor
      >
    >
  >;

export function scoringOf(
  measure: MeasureName,
  fold: FoldName,
  { count, columns }: Pick<Centers, 'count' | 'columns'>,
  { traits }: Target,
  {
    keepsScores = false,
    settings = {},
  }: Partial<Pick<ProductPlan, 'keepsScores'> & Pick<Scoring, 'settings'>> = {},
): Scoring {
  const tiles = productTiles(measure, count, columns, traits);
  const width = widthOfTiles(count, tiles);
  const tileCount = Math.ceil(count / (tiles.across * tiles.clusters));
  const plan = {
    columns,
    width,
    factors: FACTORS_OF[measure],
    measure,
    fold,
    tiles,
    tileCount,
    keepsScores,
  };
  return { plan, count, traits, settings };
}

/** The tuned shaders measure plain and scaled squared distances. */
export function hasTunedMetric({ metric }: Centers): boolean {
  return !metric?.manhattan && !metric?.whitening;
}

export function repaysFastForm(
  { count, columns }: Pick<Centers, 'count' | 'columns'>,
  { rows, traits }: Target,
): boolean {
  return columns >= 16 && rows * count * columns >= traits.fastFormWork;
}

/** Rounding the rows to half floats takes as long as multiplying them by some dozens of centres. */
const LEAST_TENSOR_CLUSTERS = 96;

/** Finds labels alone. In many columns it screens by dot products, and looks again where it is in doubt. */
export function labelling(job: Centers, target: Target): Scoring {
  const screens = job.columns >= LEAST_SCREENED_COLUMNS && repaysFastForm(job, target);
  if (!screens) return scoringOf('distance', 'nearest', job, target);
  const onTensorCores = target.traits.tensorCores && job.count >= LEAST_TENSOR_CLUSTERS;
  return { ...scoringOf('dot', 'screen', job, target), onTensorCores };
}

/** Scores that are kept go through a window of rows, so that their memory does not grow with the rows. */
export function scoringCost({ plan: { columns, width, factors, keepsScores } }: Scoring): Cost {
  const perCluster = factors === 'triangular' ? (columns * (columns + 8)) / 2 : columns + 4;
  const work = width * perCluster * (keepsScores ? 2 : 1);
  return { work, scratch: keepsScores ? Math.min(2 * width, width + 64) : 1 };
}

export const groupsOf = ({ plan }: Scoring, tile: Tile): number =>
  tile.paddedRows / rowsOf(plan.tiles);

/** Room for the results of the largest tile, and for the terms of all. */
export function scratchFor(tiles: readonly Tile[], scoring: Scoring, parameters: Tensor): Scored {
  const { plan } = scoring;
  const [{ gpu }] = tiles;
  const rows = largest(tiles.map(({ paddedRows }) => paddedRows));
  return {
    parameters,
    first: gpu.scratch([rows]),
    second: gpu.scratch([rows]),
    terms: gpu.scratch([total(tiles.map((tile) => groupsOf(scoring, tile))), 4]),
    scores: plan.keepsScores ? gpu.scratch([rows / 4, plan.width, 4]) : undefined,
    doubtful: plan.fold === 'screen' ? gpu.scratch([1 + rows]) : undefined,
    ...(scoring.onTensorCores && {
      halfRows: gpu.scratch([halvesSize(rows, plan.columns)]),
      rowLengths: gpu.scratch([rows, 2]),
      halfCenters: gpu.scratch([halvesSize(roundUp(plan.width, TENSOR_TILE), plan.columns)]),
      centerLengths: gpu.scratch([roundUp(plan.width, TENSOR_TILE), 2]),
    }),
  };
}

function recordTensorScreen(
  { gpu, data, paddedRows }: Tile,
  { columns, width, factors }: ProductPlan,
  scored: Scored,
): void {
  const shape = { columns, width, factors };
  const rows = { ...scored, data, halves: scored.halfRows, lengths: scored.rowLengths };
  const centers = { ...scored, data, halves: scored.halfCenters, lengths: scored.centerLengths };
  gpu.dispatch(toHalves({ ...shape, of: 'rows' }), [blocksAlong(paddedRows)], rows);
  gpu.dispatch(
    toHalves({ ...shape, of: 'centers' }),
    [blocksAlong(roundUp(width, TENSOR_TILE))],
    centers,
  );
  gpu.dispatch(tensorScreen(shape), [paddedRows / TENSOR_ROWS], scored);
}

export function recordScoring(tile: Tile, scoring: Scoring, scored: Scored, firstTerm = 0): void {
  const { gpu, data, weights, paddedRows } = tile;
  const { plan, count, traits } = scoring;
  const tensors = { ...scored, scalars: scored.parameters, data, weights };
  const settings = { ...scoring.settings, firstTerm };
  if (plan.fold === 'screen')
    gpu.dispatch(clearCounter(undefined), [1], { counter: scored.doubtful });
  if (plan.fold === 'screen' && scoring.onTensorCores) recordTensorScreen(tile, plan, scored);
  else gpu.dispatch(tiledProduct(plan), [groupsOf(scoring, tile)], tensors, settings);
  if (plan.fold !== 'screen') return;
  const tiles = secondLookTiles(count, plan.columns, traits);
  const tileCount = Math.ceil(count / (tiles.across * tiles.clusters));
  const exact = tiledProduct({
    ...plan,
    measure: 'distance',
    fold: 'secondLook',
    tiles,
    tileCount,
  });
  gpu.dispatch(exact, [paddedRows / rowsOf(tiles)], tensors, settings);
}

/** A tuned form whose result is made from the numbers that the fold wrote for each row. */
export function rowForm<Result>(
  scoring: Scoring,
  parameters: PackedParameters,
  read: (tile: Tile, scored: Scored) => Readout<Result>,
): TunedForm<Result> {
  return {
    cost: scoringCost(scoring),
    record(tile) {
      const scored = scratchFor([tile], scoring, parameters.upload(tile));
      recordScoring(tile, scoring, scored);
      return read(tile, scored);
    },
  };
}

/** Each row's first number, plus `shift`. */
export function readFirst({ rows }: Tile, { first }: Scored, shift = 0): Readout<Float64Array> {
  return new Readout([reshape(first, [rows])], ([values]) => {
    const numbers = new Float64Array(values);
    for (let i = 0; shift !== 0 && i < rows; i++) numbers[i] += shift;
    return numbers;
  });
}

/** N×K: each row's share of each cluster, times `unit`. */
export function readShares(
  tile: Tile,
  scoring: Scoring,
  scored: Scored,
  share: ShareName,
  unit = 1,
): Readout<Float64Array> {
  const { gpu, rows, paddedRows, weights } = tile;
  const { plan, count, settings } = scoring;
  const matrix = gpu.scratch([paddedRows, count]);
  gpu.dispatch(
    shareMatrix({ share, width: plan.width }),
    [shareMatrixGroups(paddedRows, count)],
    { ...scored, weights, matrix },
    { ...settings, count, fours: paddedRows / 4 },
  );
  return new Readout([reshape(matrix, [rows, count])], ([values]) => {
    const shares = new Float64Array(values);
    for (let i = 0; unit !== 1 && i < shares.length; i++) shares[i] *= unit;
    return shares;
  });
}
