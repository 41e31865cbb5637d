import type { TunedForm } from '../../../backends/pass.js';
import { largest, total } from '../../../core/arrays.js';
import type {
  ExpectedMoments,
  Gaussians,
  Likelihoods,
  Moments,
  MomentsJob,
} from '../../../core/jobs.js';
import type { Summary } from '../../../data/table.js';
import { Readout } from '../../../gpu/runtime/readout.js';
import type { Target } from '../../../gpu/runtime/tiling.js';
import type { SecondMoments } from '../../../kernels/wgsl/layout.js';
import { updateGaussians } from '../../../kernels/wgsl/on-demand.js';
import type { FoldName } from '../../../kernels/wgsl/product/folds.js';
import { SQUARE_FLOOR } from '../../../kernels/wgsl/split/tiles.js';
import { NEGLIGIBLE } from '../../../kernels/wgsl/sums/shares.js';
import {
  columnThreads,
  type DeviceUpdate,
  deviceIteration,
  readPage,
  reported,
  type TunedIteration,
} from '../../shared/tuned/device-iteration.js';
import { PackedParameters } from '../../shared/tuned/parameters.js';
import {
  readFirst,
  readShares,
  rowForm,
  type Scoring,
  scoringOf,
} from '../../shared/tuned/scoring.js';
import { mayBeSparse, softSumming } from '../../shared/tuned/soft-summing.js';
import { isUnsuited, LEAST_SHARES_A_ROW } from '../../shared/tuned/split-scoring.js';
import { recordTotals, sumForm, sumsFit } from '../../shared/tuned/summing.js';
import type { CovarianceModel } from '../covariance-models.js';
import { COLLINEAR, flatComponents } from '../mixture.js';
import { MOST_SQUARED_MOVE } from '../update.js';
import { FARTHEST_SHIFT, iterationForm } from './iteration-form.js';

/** The entries of the terms that the fold of evidence sums. */
const TERMS = { logLikelihood: 0, classified: 1, weight: 2 } as const;

interface TunedMixture {
  readonly scoring: Scoring;
  readonly parameters: PackedParameters;
  /** Kept on the host, in float64, so that float32 spends no digits on what all components share. */
  readonly level: number;
}

function tunedMixture(
  gaussians: Gaussians,
  target: Target,
  fold: FoldName,
  {
    keepsScores = false,
    runs = 1,
    isShifted = false,
    isSplit = false,
    settings = {},
    anchors = gaussians.means,
  } = {},
): TunedMixture {
  const { count, columns, dense, means } = gaussians;
  const measure = dense ? 'triangular' : isShifted ? 'shifted' : 'diagonal';
  const scoring = scoringOf(measure, fold, gaussians, target, {
    keepsScores,
    runs,
    isSplit,
    settings,
  });
  const parameters = new PackedParameters(
    scoring.plan,
    target.frame,
    { count, columns, centers: means },
    anchors,
  );
  const level = largest(gaussians.offsets);
  parameters.setGaussians(gaussians, level);
  return { scoring, parameters, level };
}

export function tunedLabels(gaussians: Gaussians, target: Target): TunedForm<Float64Array> {
  const { scoring, parameters } = tunedMixture(gaussians, target, 'nearest');
  return rowForm(scoring, parameters, readFirst);
}

export function tunedResponsibilities(
  gaussians: Gaussians,
  target: Target,
): TunedForm<Float64Array> {
  const { scoring, parameters } = tunedMixture(gaussians, target, 'evidence', {
    keepsScores: true,
  });
  return rowForm(scoring, parameters, (tile, scored) =>
    readShares(tile, scoring, scored, 'responsibility'),
  );
}

export function tunedLogDensities(gaussians: Gaussians, target: Target): TunedForm<Float64Array> {
  const { scoring, parameters, level } = tunedMixture(gaussians, target, 'logDensity');
  return rowForm(scoring, parameters, (tile, scored) => readFirst(tile, scored, level));
}

export function tunedLikelihoods(gaussians: Gaussians, target: Target): TunedForm<Likelihoods> {
  const { scoring, parameters, level } = tunedMixture(gaussians, target, 'evidence');
  return rowForm(
    scoring,
    parameters,
    ({ gpu, weightUnit }, { terms }) =>
      new Readout([recordTotals(gpu, target.traits, terms)], ([sums]) => {
        const restored = (term: number): Float64Array =>
          Float64Array.of((sums[term] + level * sums[TERMS.weight]) * weightUnit);
        return {
          logLikelihood: restored(TERMS.logLikelihood),
          classified: restored(TERMS.classified),
        };
      }),
  );
}

const secondOf = ({ dense }: Gaussians): SecondMoments => (dense ? 'dense' : 'diagonal');

export function tunedMoments(
  { gaussians, anchors }: MomentsJob,
  target: Target,
): TunedForm<ExpectedMoments> | undefined {
  const second = secondOf(gaussians);
  if (!sumsFit(gaussians, second)) return undefined;
  const { scoring, parameters, level } = tunedMixture(gaussians, target, 'evidence', {
    keepsScores: true,
    runs: Infinity,
    anchors,
  });
  const { origin } = target.frame;
  const anchored = anchors.some((anchor, at) => anchor !== origin[at % origin.length]);
  const whitens = gaussians.collinear;
  if (whitens) parameters.setWhitening(flatComponents(gaussians));
  return sumForm(
    softSumming(scoring, 'responsibility', second, { anchored, cutoff: NEGLIGIBLE, whitens }),
    parameters,
    (moments, terms) => ({
      ...moments,
      logLikelihood: Float64Array.of(terms[TERMS.logLikelihood] + level * terms[TERMS.weight]),
    }),
  );
}

/** Sparse sums leave out at most this many rows' worth of any component. */
const MOST_ROWS_LEFT_OUT = 1e-6;

/** A component with fewer rows than this is left to the host. */
const LEAST_ROWS = { dense: 1e-4, sparse: 0.1 } as const;

/** With less `regCovar` than this in a column's unit, only the host can keep a flat covariance definite. */
const LEAST_ADDED = 1e-10;

/** A square of threads holds a dense covariance. */
function denseThreads(columns: number, { traits }: Target): number {
  return traits.hardware && columns > 8 ? 256 : 16;
}

export interface DeviceFacts {
  readonly model: CovarianceModel;
  readonly regCovar: number;
  readonly summary: Summary;
  readonly mayBeFast: boolean;
  /** For rows with gaps: the Gaussians of their filled table, and the pass over that. */
  readonly gaps?: { readonly wide: Gaussians; readonly summingOf: typeof softSumming };
}

export type Maximized<State> = (
  moments: Moments,
  anchors: Float64Array,
  lowerBound: number,
) => State;

/** An iteration of maximum likelihood on the device. `maximized` is the host's own M-step. */
export function mixtureOnDevice<State>(
  gaussians: Gaussians,
  target: Target,
  { model, regCovar, summary, mayBeFast, gaps }: DeviceFacts,
  maximized: Maximized<State>,
): TunedIteration<State> | undefined {
  const { columns, dense, collinear } = gaussians;
  const { frame, weightUnit } = target;
  const second = secondOf(gaussians);
  const staysDefinite = frame.unit.every((unit) => regCovar >= LEAST_ADDED * unit ** 2);
  const mayWhiten = !gaps && !model.shared && (!dense || staysDefinite);
  if (!sumsFit(gaussians, second) || (collinear && !mayWhiten)) return undefined;
  const totalWeight = summary.totalWeight / weightUnit;
  const leastSplitWeight = LEAST_SHARES_A_ROW * summary.weightedRows;
  // Beside a few heavy rows, half floats would lose the others' shares. A constant column is too narrow for them.
  const maySplit =
    target.maySplit &&
    totalWeight / gaussians.count > 16 * leastSplitWeight &&
    summary.variance.indexOf(0) < 0;
  const form = iterationForm(gaussians, { ...target, maySplit }, { mayBeFast, mayWhiten });
  const { isShifted, isSplit, anchored, whitened } = form;
  const whitens = Boolean(whitened);
  const cutoff = Math.log(MOST_ROWS_LEFT_OUT / summary.weightedRows);
  const { scoring, parameters, level } = tunedMixture(gaussians, target, 'evidence', {
    keepsScores: true,
    runs: Infinity,
    isShifted,
    isSplit,
    settings: { cutoff },
  });
  const { wide = gaussians, summingOf = softSumming } = gaps ?? {};
  const summing = summingOf(scoring, 'responsibility', second, { anchored, cutoff, whitens });
  if (whitened) parameters.setWhitening(whitened);
  const leastRows = LEAST_ROWS[mayBeSparse(wide, second) ? 'sparse' : 'dense'];
  parameters.setColumnFacts(
    'regCovar',
    frame.unit.map((unit) => Math.min(regCovar / unit ** 2, 1e30)),
  );
  const leastWeight = (leastRows * totalWeight) / summary.weightedRows;
  const { shared, round } = model;
  const update: DeviceUpdate = {
    shader: (plan) =>
      updateGaussians({
        ...plan,
        shared,
        round,
        mostSquaredMove: MOST_SQUARED_MOVE,
        collinear: COLLINEAR,
      }),
    threads: dense ? denseThreads(columns, target) : columnThreads(columns, target),
    settings: {
      totalWeight,
      farthest: isShifted ? FARTHEST_SHIFT : 1e38,
      leastWeight: Math.max(leastWeight, isSplit ? leastSplitWeight : 0),
      floor: isSplit ? SQUARE_FLOOR : 0,
      level: level + (columns / 2) * Math.log(2 * Math.PI) + total(frame.unit.map(Math.log)),
    },
  };
  return {
    ...deviceIteration(summing, parameters, update),
    review(report) {
      if (isUnsuited(scoring, report, summary.weightedRows)) return 'unsuited';
      if (total(reported(report, 0)) !== 0) return undefined;
      if (total(reported(report, 1)) !== 0) return 'repeated';
      return {
        objective: report[TERMS.logLikelihood] / report[TERMS.weight] + level,
        change: Infinity,
      };
    },
    stateOf(page, lowerBound) {
      const { moments, anchors } = readPage(page, summing, target);
      return maximized(moments, anchors, lowerBound);
    },
  };
}
