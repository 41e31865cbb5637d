import type { TunedForm } from '../../../backends/pass.js';
import { largest, total } from '../../../core/arrays.js';
import type { Centers, Cost } from '../../../core/jobs.js';
import { type AdapterTraits, LEAST_SCREENED_COLUMNS } from '../../../core/kernel.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import { padded, reshape } from '../../../gpu/runtime/extents.js';
import { Readout } from '../../../gpu/runtime/readout.js';
import type { Tile } from '../../../gpu/runtime/tile.js';
import type { Target } from '../../../gpu/runtime/tiling.js';
import { type ParameterShape, parameterLayout, SECOND_OF } from '../../../kernels/wgsl/layout.js';
import { clearCounter, shareMatrix, tiledProduct } from '../../../kernels/wgsl/on-demand.js';
import type { FoldName } from '../../../kernels/wgsl/product/folds.js';
import type { MeasureName } from '../../../kernels/wgsl/product/measures.js';
import type { ProductPlan } from '../../../kernels/wgsl/product/tiled-product.js';
import {
  FACTORS_OF,
  plainTiles,
  productTiles,
  rowsOf,
  secondLookTiles,
  widthOfTiles,
} from '../../../kernels/wgsl/product/tiles.js';
import { breadthOf, type SplitTiles, splitScoreTiles } from '../../../kernels/wgsl/split/tiles.js';
import type { ShareName } from '../../../kernels/wgsl/sums/shares.js';
import { shareMatrixGroups } from '../../../kernels/wgsl/sums/tiles.js';
import { TYPICAL_ITERATIONS } from '../options.js';
import type { PackedParameters } from './parameters.js';
import { recordCoefficients, recordSplitScores } from './split-scoring.js';
import {
  type Halves,
  recordTensorScreen,
  screenScratch,
  type TensorScreen,
  tensorScreenFor,
} from './tensor-screening.js';

/** The first half of a tuned pass, for one job. */
export interface Scoring {
  readonly plan: ProductPlan & ParameterShape;
  readonly count: number;
  readonly traits: AdapterTraits;
  /** Only if a screen runs on tensor cores. */
  readonly tensorScreen?: TensorScreen;
  /** Only if both halves of the pass are products of split half floats. */
  readonly splitTiles?: SplitTiles;
  readonly settings: Readonly<Record<string, number>>;
}

/** What the product writes for a tile. Each tile of a pass uses the same memory in its turn. */
export type Scored = Readonly<Record<'first' | 'second' | 'terms' | 'parameters', Tensor>> &
  Readonly<Partial<Record<'scores' | 'doubtful' | 'coefficients', Tensor> & Halves>>;

export interface ScoringOptions extends Partial<Pick<Scoring, 'settings'>> {
  readonly keepsScores?: boolean;
  readonly isSplit?: boolean;
  /** How many runs may repay compiling a fast shader. By default, any number. */
  readonly runs?: number;
}

type Sizes = Pick<Centers, 'count' | 'columns'>;

/** Compiling a fast shader takes as long as it saves in this many passes that are just worth a fast form. */
const REPAYING_RUNS = 1024;

function repaysCompiling(
  { count, columns }: Sizes,
  { rows, traits }: Target,
  runs: number,
): boolean {
  const { fastFormWork, work } = traits;
  // A slow GPU, whose submissions are short, gains more from each run.
  const enough = Math.min(REPAYING_RUNS * fastFormWork, 4 * work);
  return runs * Math.max(rows * count * columns, fastFormWork) >= enough;
}

export function scoringOf(
  measure: MeasureName,
  fold: FoldName,
  { count, columns }: Sizes,
  target: Target,
  { keepsScores = false, isSplit = false, runs = Infinity, settings = {} }: ScoringOptions = {},
): Scoring {
  const { traits } = target;
  const isFuzzy = fold === 'memberships' || fold === 'plainMemberships';
  const products = measure === 'triangular' ? columns ** 2 / 2 : columns;
  const tiles = repaysCompiling({ count, columns: products }, target, runs)
    ? productTiles(measure, count, columns, traits, isFuzzy)
    : plainTiles(measure, columns, traits);
  const factors = FACTORS_OF[measure];
  const width = isSplit ? padded(count) : widthOfTiles(count, tiles);
  const plan = { columns, width, factors, measure, fold, tiles, keepsScores };
  const shape = { columns, second: SECOND_OF[factors] };
  const splitTiles = isSplit ? splitScoreTiles(shape, count, traits) : undefined;
  return { plan, count, traits, splitTiles, settings };
}

/** The tuned shaders measure plain and scaled squared distances. */
export function hasTunedMetric({ metric }: Centers): boolean {
  return !metric?.manhattan && !metric?.whitening;
}

export function repaysFastForm({ count, columns }: Sizes, { rows, traits }: Target): boolean {
  return columns >= 16 && rows * count * columns >= traits.fastFormWork;
}

/**
 * Finds labels alone. In many columns it screens by dot products, and looks again where it is in doubt.
 * All its forms give the same labels, so a process may begin with the one that compiles soonest.
 */
export function labelling(
  job: Sizes,
  target: Target,
  runs = Math.max(TYPICAL_ITERATIONS, target.iterations),
): Scoring {
  const repays = repaysFastForm(job, target) && repaysCompiling(job, target, runs);
  if (job.columns < LEAST_SCREENED_COLUMNS || !repays)
    return scoringOf('distance', 'nearest', job, target, { runs });
  const tensorScreen = tensorScreenFor(job, target, runs);
  return { ...scoringOf('dot', 'screen', job, target), tensorScreen };
}

/** The multiply-adds, roughly, for one row and one cluster. */
function workOfPair({ columns, factors }: ParameterShape): number {
  return factors === 'triangular' ? (columns * (columns + 8)) / 2 : columns + 4;
}

/** Tensor cores need a window this many times as long to keep a large GPU busy. */
const SPLIT_WINDOW = 4;

/** Scores that are kept go through a window of rows, so that their memory does not grow with the rows. */
export function scoringCost({ plan, splitTiles }: Scoring): Cost {
  const { width, keepsScores } = plan;
  const work = width * workOfPair(plan) * (keepsScores ? 2 : 1);
  const scratch = keepsScores ? Math.min(2 * width, width + 64) : 1;
  return { work, scratch: splitTiles ? scratch / SPLIT_WINDOW : scratch };
}

export const groupsOf = ({ plan, splitTiles }: Scoring, tile: Tile): number =>
  tile.paddedRows / (splitTiles ? breadthOf(splitTiles) : rowsOf(plan.tiles));

/** Room for the results of the largest tile, and for the terms of all. */
export function scratchFor(tiles: readonly Tile[], scoring: Scoring, parameters: Tensor): Scored {
  const { plan, splitTiles } = scoring;
  const [{ gpu }] = tiles;
  const rows = largest(tiles.map(({ paddedRows }) => paddedRows));
  return {
    parameters,
    first: gpu.scratch([rows]),
    second: gpu.scratch([rows]),
    terms: gpu.scratch([total(tiles.map((tile) => groupsOf(scoring, tile))), 4]),
    scores: plan.keepsScores ? gpu.scratch([rows / 4, plan.width, 4]) : undefined,
    doubtful: plan.fold === 'screen' ? gpu.scratch([1 + rows]) : undefined,
    coefficients: splitTiles && recordCoefficients(gpu, scoring, splitTiles, parameters),
    ...(scoring.tensorScreen && screenScratch(gpu, scoring, rows)),
  };
}

/** With fewer multiply-adds for a score than this, reading it back to fold it costs more than it saves. */
const LEAST_WORK_APART = 160;

function recordProduct(tile: Tile, scoring: Scoring, scored: Scored, firstTerm: number): void {
  const { gpu, data, weights } = tile;
  const { plan, count } = scoring;
  const { columns, width, measure, fold, tiles, keepsScores } = plan;
  const tileCount = Math.ceil(count / (tiles.across * tiles.clusters));
  const whole = { columns, measure, fold, tiles, keepsScores };
  const groups = groupsOf(scoring, tile);
  const tensors = { ...scored, scalars: scored.parameters, data, weights };
  const settings = { ...scoring.settings, ...parameterLayout(plan), width, tileCount, firstTerm };
  const areDensities = keepsScores && plan.factors !== 'none';
  if (!areDensities || tileCount === 1 || workOfPair(plan) < LEAST_WORK_APART) {
    return gpu.dispatch(tiledProduct(whole), [groups], tensors, settings);
  }
  gpu.dispatch(tiledProduct({ ...whole, only: 'scoring' }), [tileCount, groups], tensors, settings);
  gpu.dispatch(tiledProduct({ ...whole, only: 'folding' }), [groups], tensors, settings);
}

export function recordScoring(tile: Tile, scoring: Scoring, scored: Scored, firstTerm = 0): void {
  const { plan, count, traits, tensorScreen, splitTiles } = scoring;
  if (splitTiles) return recordSplitScores(tile, scoring, splitTiles, scored, firstTerm);
  if (plan.fold !== 'screen') return recordProduct(tile, scoring, scored, firstTerm);
  tile.gpu.dispatch(clearCounter(undefined), [1], { counter: scored.doubtful });
  if (tensorScreen) recordTensorScreen(tile, plan, scored);
  else recordProduct(tile, scoring, scored, firstTerm);
  const tiles = secondLookTiles(count, plan.columns, traits);
  const exact = { ...plan, measure: 'distance', fold: 'secondLook', tiles } as const;
  recordProduct(tile, { ...scoring, plan: exact }, scored, firstTerm);
}

/** A tuned form whose result is made from the numbers that the fold wrote for each row. */
export function rowForm<Result>(
  scoring: Scoring,
  parameters: PackedParameters,
  read: (tile: Tile, scored: Scored) => Readout<Result>,
): TunedForm<Result> {
  return {
    cost: scoringCost(scoring),
    parameters: parameters.withoutAnchors,
    record([tile], uploaded) {
      const scored = scratchFor([tile], scoring, uploaded);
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
