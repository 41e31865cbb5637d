import type { TunedForm } from '../../backends/pass.js';
import type { CenterStatistics, Centers } from '../../core/jobs.js';
import { isNearZero } from '../../data/frame.js';
import type { Sphere } from '../../data/sphere.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import { CENTER_REPORT } from '../../kernels/wgsl/layout.js';
import { moveCenters } from '../../kernels/wgsl/on-demand.js';
import { normalize } from '../shared/spherical.js';
import {
  columnThreads,
  type DeviceUpdate,
  deviceIteration,
  readPage,
  reported,
  type TunedIteration,
} from '../shared/tuned/device-iteration.js';
import { PackedParameters } from '../shared/tuned/parameters.js';
import { hasTunedMetric, labelling } from '../shared/tuned/scoring.js';
import { hardSumming, type Summing, sumForm, sumsFit } from '../shared/tuned/summing.js';
import { weightedMeans } from '../shared/weighted-sums.js';

function summingFor(
  job: Centers,
  target: Target,
  given?: Summing,
): { summing: Summing; parameters: PackedParameters } | undefined {
  if (!hasTunedMetric(job) || !sumsFit(job, 'none')) return undefined;
  const summing = given ?? hardSumming(labelling(job, target));
  return { summing, parameters: new PackedParameters(summing.scoring.plan, target.frame, job) };
}

export function tunedLloydPass(
  job: Centers,
  target: Target,
): TunedForm<CenterStatistics> | undefined {
  const tuned = summingFor(job, target);
  if (!tuned) return undefined;
  const { summing, parameters } = tuned;
  return sumForm(summing, parameters, ({ weight, deviation }, [inertia]) => ({
    weight,
    deviation,
    objective: Float64Array.of(inertia * parameters.longest ** 2),
  }));
}

/** What an iteration did, from which follows whether to stop. */
export interface LloydMoves {
  readonly inertia: number;
  /** For each centre: its rows' weight, and its squared move in the metric. */
  readonly weights: Float64Array;
  readonly squaredMoves: Float64Array;
}

/** An empty cluster is left to the host, which finds a row for it. Rows with gaps bring their own `pass`. */
export function lloydOnDevice(
  job: Centers,
  target: Target,
  changeOf: (moves: LloydMoves) => number,
  { pass, sphere }: { readonly pass?: Summing; readonly sphere?: Sphere } = {},
): TunedIteration<Centers> | undefined {
  const { frame } = target;
  if (sphere && !isNearZero(frame)) return undefined;
  const tuned = summingFor(job, target, pass);
  if (!tuned) return undefined;
  const { summing, parameters } = tuned;
  const area = parameters.longest ** 2;
  if (sphere)
    parameters.setColumnFacts(
      'origin',
      frame.origin.map((value, d) => value / frame.unit[d]),
    );
  const update: DeviceUpdate = {
    shader: (plan) => moveCenters({ ...plan, normalizes: Boolean(sphere) }),
    threads: columnThreads(job.columns, target),
    settings: { longest: parameters.longest },
  };
  return {
    ...deviceIteration(summing, parameters, update),
    review(report) {
      const weights = reported(report, CENTER_REPORT.weight).map((sum) => sum * target.weightUnit);
      if (weights.indexOf(0) >= 0) return undefined;
      const squaredMoves = reported(report, CENTER_REPORT.squaredMove).map((move) => move * area);
      const [scaledInertia] = report;
      const inertia = scaledInertia * target.weightUnit * area;
      return { objective: inertia, change: changeOf({ inertia, weights, squaredMoves }) };
    },
    stateOf(page) {
      const { moments, anchors } = readPage(page, summing, target);
      return { ...job, centers: normalize(weightedMeans(anchors, moments), job, sphere) };
    },
  };
}
