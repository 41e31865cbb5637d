import type { Centers, Gaussians, Moments } from '../../core/jobs.js';
import type { Filling } from '../../data/filled.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import type { Rows } from '../../sources/rows.js';
import { lloydGapQuery } from '../k-means/sums.js';
import { divisionPass } from '../shared/division-pass.js';
import {
  type Control,
  type Deferred,
  Iterations,
  type Outcome,
  type Step,
} from '../shared/iterate.js';
import { observedSums } from '../shared/observed-sums.js';
import type { TunedIteration } from '../shared/tuned/device-iteration.js';
import { type Mixture, momentShape } from './mixture.js';
import { type MixtureSettings, shapeFor } from './options.js';
import { quickestAnchors } from './passes/iteration-form.js';
import { momentsPass } from './passes/moments-pass.js';
import { stagedPass } from './passes/staged-pass.js';
import { type Maximized, mixtureOnDevice } from './passes/tuned.js';
import { mixtureOnFilled } from './passes/tuned-gaps.js';
import { blendLevels, type Estimates, estimate, spreadGaps } from './update.js';

/** What tells one kind of mixture from another, as in scikit-learn's `BaseMixture`. */
export interface MixtureHooks<Parameters> {
  /** The Gaussians by which the E-step divides the rows. */
  eStep(parameters: Parameters): Gaussians;
  /** The next parameters, from each component's size, mean and spread. A start has none `before`. */
  mStep(estimates: Estimates, before?: Parameters): Parameters;
  /** What EM raises, given the E-step's log-likelihood and the M-step's parameters, and what each step went by. */
  lowerBound(
    logLikelihood: number,
    parameters: Parameters,
    gaussians: Gaussians,
    estimates: Estimates,
  ): number;
  /** For each column, what a prior adds to every component's sum of squares. */
  readonly priorScatter?: Float64Array;
  /** Whether these are the hooks of maximum likelihood for Gaussians alone, of a basic type, which a device can run by itself. */
  readonly isMaximumLikelihood?: boolean;
}

/** A mixture, and the lower bound of the iteration that it came from. */
export interface EmState<Parameters = Mixture> {
  readonly mixture: Parameters;
  readonly lowerBound: number;
}

/** How many iterations a fit looks ahead before it stops. */
const LOOK_AHEAD = 3;

/** Dempster, Laird and Rubin, "Maximum likelihood from incomplete data via the EM algorithm" (1977). */
export class ExpectationMaximization<Parameters> {
  constructor(
    readonly data: Rows,
    readonly settings: MixtureSettings,
    private readonly hooks: MixtureHooks<Parameters>,
  ) {}

  /** The parameters for a hard division of the rows among the centres. */
  async fromDivision(centers: Centers): Promise<Parameters> {
    const { data } = this;
    const shape = shapeFor(this.settings, data.summary);
    const { dense } = momentShape(shape);
    const { estimates } = await this.estimate(centers.centers, (anchors) =>
      data.sum(divisionPass, { ...centers, anchors, dense }),
    );
    if (data.summary.observed)
      spreadGaps(
        estimates,
        (await observedSums(data, lloydGapQuery, centers)).missed,
        data.summary,
      );
    blendLevels(estimates, shape.columns, data.summary);
    return this.hooks.mStep(estimates);
  }

  /**
   * Iterates until the lower bound changes by no more than `tol`. On a plateau the gains are as
   * small, but they do not go on shrinking, and then the fit goes on too.
   */
  run(
    first: EmState<Parameters>,
    control: Control<Deferred<EmState<Parameters>>>,
  ): Promise<Outcome<EmState<Parameters>>> {
    const { dense } = shapeFor(this.settings, this.data.summary).model;
    const forms = {
      onHost: this.onHost.bind(this),
      onDevice: this.onDevice.bind(this),
      takesGaps: this.hooks.isMaximumLikelihood && !dense,
    };
    const iterations = new Iterations(this.data, first, forms, control);
    const ahead: Step<Deferred<EmState<Parameters>>>[] = [];
    const isPlateau = async (lowerBound: number, change: number): Promise<boolean> => {
      let [last, lastGain] = [lowerBound, change];
      for (let i = 0; i < LOOK_AHEAD && lastGain > this.noiseOf(last); i++) {
        ahead[i] ??= await iterations.next();
        const gain = ahead[i].objective - last;
        if (gain >= lastGain) return true;
        [last, lastGain] = [ahead[i].objective, gain];
      }
      return false;
    };
    let before = first.lowerBound;
    return iterations.run(control.report, async () => {
      const { state, objective } = ahead.shift() ?? (await iterations.next());
      const change = Math.abs(objective - before);
      before = objective;
      if (control.tol === 0 || !(change <= control.tol)) return { state, objective, change };
      // Looking ahead may take the fit off its device.
      await state();
      return { state, objective, change: (await isPlateau(objective, change)) ? Infinity : change };
    });
  }

  private onDevice(
    state: EmState<Parameters>,
    target: Target,
    mayBeFast: boolean,
    filling?: Filling,
  ): TunedIteration<EmState<Parameters>> | undefined {
    const {
      hooks,
      settings,
      data: { summary },
    } = this;
    if (!hooks.isMaximumLikelihood || settings.pipeline === 'staged') return undefined;
    const shape = shapeFor(settings, summary);
    const { regCovar } = settings;
    const facts = { model: shape.model, regCovar, summary, mayBeFast };
    const gaussians = hooks.eStep(state.mixture);
    const maximized: Maximized<EmState<Parameters>> = (moments, anchors, lowerBound) => ({
      mixture: hooks.mStep(estimate(shape, moments, anchors, regCovar, summary)),
      lowerBound,
    });
    return filling
      ? mixtureOnFilled(gaussians, target, filling, facts, maximized)
      : mixtureOnDevice(gaussians, target, facts, maximized);
  }

  /** One E-step and one M-step. */
  private async onHost(state: EmState<Parameters>): Promise<Step<EmState<Parameters>>> {
    const { data, hooks } = this;
    const pass = this.settings.pipeline === 'staged' ? stagedPass : momentsPass;
    const gaussians = hooks.eStep(state.mixture);
    // A component with no rows stays at its anchor, unless a prior places it.
    const areAnchorsFree = hooks.priorScatter && pass === momentsPass;
    const first = areAnchorsFree ? quickestAnchors(gaussians, data.tuned?.target) : gaussians.means;
    const { moments, estimates } = await this.estimate(first, (anchors) =>
      data.sum(pass, { gaussians, anchors }),
    );
    const mixture = hooks.mStep(estimates, state.mixture);
    const lowerBound = hooks.lowerBound(moments.logLikelihood[0], mixture, gaussians, estimates);
    return { state: { mixture, lowerBound }, objective: lowerBound, change: Infinity };
  }

  /** Sums the moments about `anchors`, and again about the new means if those lie far from them. */
  private async estimate<Sums extends Moments>(
    anchors: Float64Array,
    sum: (anchors: Float64Array) => Promise<Sums>,
  ): Promise<{ moments: Sums; estimates: Estimates }> {
    const { summary } = this.data;
    const shape = shapeFor(this.settings, summary);
    const { regCovar } = this.settings;
    const moments = await sum(anchors);
    const rough = estimate(shape, moments, anchors, regCovar, summary, this.hooks.priorScatter);
    if (!rough.movedFar) return { moments, estimates: rough };
    return {
      moments,
      estimates: estimate(shape, await sum(rough.means), rough.means, regCovar, summary),
    };
  }

  /** Gains below this are rounding errors, and show no trend. */
  private noiseOf(lowerBound: number): number {
    return (this.data.backend.float32 ? 1e-6 : 1e-12) * Math.max(Math.abs(lowerBound), 1);
  }
}
