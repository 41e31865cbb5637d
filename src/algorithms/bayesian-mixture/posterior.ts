import { dot, range, rowOf, total } from '../../core/arrays.js';
import { digamma, logGamma } from '../../core/gamma.js';
import type { Gaussians } from '../../core/jobs.js';
import { traceOfCongruence } from '../../core/triangular.js';
import type { Summary } from '../../data/table.js';
import type { MixtureHooks } from '../gaussian-mixture/em.js';
import { type Mixture, toGaussians, variancesOf } from '../gaussian-mixture/mixture.js';
import { shapeOf } from '../gaussian-mixture/options.js';
import { type Estimates, regularize } from '../gaussian-mixture/update.js';
import type { BayesianSettings, Prior } from './options.js';
import { weightPosterior } from './weights.js';

// Variational inference, as in section 10.2 of Bishop, "Pattern Recognition and Machine Learning" (2006).
// As in scikit-learn, a covariance is Bishop's W⁻¹ over ν, so that its inverse is the expected precision.

/** With the prior, these settle the posterior. `sizes` are the rows behind each component. */
export type Evidence = Pick<Mixture, 'means' | 'covariances'> & { readonly sizes: Float64Array };

/** As a mixture, it has the expected weights, means and precisions. */
export interface Posterior extends Mixture, Evidence {
  readonly prior: Prior;
  readonly weightConcentration: Float64Array[];
  /** Each component's E[log α·N(x)], by which the E-step divides the rows. */
  readonly gaussians: Gaussians;
  /** The lower bound, but for the entropy of that division and for constants. */
  readonly logIntegral: number;
}

/** Each component's ν. A tied covariance counts the mean of their sizes. */
export function degreesOfFreedomOf(
  sizes: Float64Array,
  prior: Prior,
  shared: boolean,
): Float64Array {
  const mean = total(sizes) / sizes.length;
  return sizes.map((size) => prior.degreesOfFreedom + (shared ? mean : size));
}

export function posteriorOf(
  settings: BayesianSettings,
  prior: Prior,
  evidence: Evidence,
): Posterior {
  const { sizes } = evidence;
  const columns = prior.mean.length;
  const shape = shapeOf(settings, columns);
  const isProcess = settings.weightConcentrationPriorType === 'dirichletProcess';
  const ofWeights = weightPosterior(sizes, prior.weightConcentration, isProcess);
  const gaussians = toGaussians({ ...shape, ...evidence, weights: sizes.map(() => 1) });
  const { offsets } = gaussians;
  let { logIntegral } = ofWeights;
  degreesOfFreedomOf(sizes, prior, shape.model.shared).forEach((nu, m) => {
    const beta = prior.meanPrecision + sizes[m];
    const halves = range(columns).map((d) => (nu - d) / 2);
    // ½·log|2W|. The offset held ½·log|νW| − (D/2)·log 2π.
    const logRoot = offsets[m] + (columns / 2) * Math.log((4 * Math.PI) / nu);
    // Equations 10.64 to 10.66.
    const expected = total(halves.map(digamma)) - columns * (Math.log(2 * Math.PI) + 1 / beta);
    offsets[m] = ofWeights.logWeights[m] + logRoot + expected / 2;
    logIntegral += nu * logRoot + total(halves.map(logGamma)) - (columns / 2) * Math.log(beta);
  });
  const { weights, concentration: weightConcentration } = ofWeights;
  return { ...shape, ...evidence, weights, prior, weightConcentration, gaussians, logIntegral };
}

/** Each component's S + regCovar·I + pull·δδᵀ, or its diagonal, with δ from `points` to its mean. */
function spreadsAbout(
  { means, spreads }: Estimates,
  points: Float64Array,
  pulls: Float64Array,
  regCovar: number,
): Float64Array {
  const columns = means.length / pulls.length;
  const dense = spreads.length > means.length;
  const gaps = means.map((mean, at) => mean - points[at]);
  const sums = spreads.slice();
  for (let a = 0, at = 0; a < means.length; a++) {
    const m = Math.floor(a / columns);
    const end = dense ? (m + 1) * columns : a + 1;
    for (let b = dense ? m * columns : a; b < end; b++) {
      sums[at++] += pulls[m] * (gaps[a] * gaps[b]) + (a === b ? regCovar : 0);
    }
  }
  return sums;
}

/** −Σ r·log r. As log r = log α·N(x) − log p(x), it follows from the moments, with no pass of its own. */
function entropyOf(logLikelihood: number, gaussians: Gaussians, estimates: Estimates): number {
  const { columns, dense, means, factors, offsets } = gaussians;
  const { sizes } = estimates;
  const area = factors.length / sizes.length;
  const spreads = spreadsAbout(
    estimates,
    means,
    sizes.map(() => 1),
    0,
  );
  const meanLogs = offsets.map((offset, m) => {
    const factor = rowOf(factors, m, area);
    const spread = rowOf(spreads, m, area);
    const meanSquare = dense
      ? traceOfCongruence(factor, spread, columns)
      : factor.reduce((sum, entry, d) => sum + entry * entry * spread[d], 0);
    return offset - meanSquare / 2;
  });
  return logLikelihood - dot(sizes, meanLogs);
}

/** The hooks of a fit, whose rows add to the evidence of any `earlier` ones. */
export function bayesianHooks(
  settings: BayesianSettings,
  prior: Prior,
  summary: Summary,
  earlier?: Evidence,
): MixtureHooks<Posterior> {
  const shape = shapeOf(settings, summary.columns);
  const { model, count, columns } = shape;
  const before = earlier ?? {
    sizes: new Float64Array(count),
    means: new Float64Array(count * columns).map((_, at) => prior.mean[at % columns]),
    covariances: prior.covariance.map((entry) => entry / prior.degreesOfFreedom),
  };
  const area = prior.covariance.length;
  const nuBefore = degreesOfFreedomOf(before.sizes, prior, model.shared);

  /** Equations 10.60 to 10.63. */
  const mStep = (estimates: Estimates): Posterior => {
    const sizes = estimates.sizes.map((size, m) => size + before.sizes[m]);
    const nu = degreesOfFreedomOf(sizes, prior, model.shared);
    // The share of each mean that these rows leave as it was.
    const kept = sizes.map(
      (size, m) => (prior.meanPrecision + before.sizes[m]) / (prior.meanPrecision + size),
    );
    const means = estimates.means.map(
      (mean, at) => mean + kept[Math.floor(at / columns)] * (before.means[at] - mean),
    );
    const spreads = spreadsAbout(estimates, before.means, kept, settings.regCovar);
    const covariances = model.update(estimates.sizes, spreads);
    for (let m = 0, at = 0; at < covariances.length; m++) {
      const oldShare = nuBefore[m] / nu[m];
      const newShare = (nu[m] - nuBefore[m]) / nu[m];
      // The prior's one covariance serves every component.
      for (let old = at % before.covariances.length; at < (m + 1) * area; at++, old++) {
        covariances[at] = oldShare * before.covariances[old] + newShare * covariances[at];
      }
    }
    // The prior keeps a dense covariance definite, unless it is so flat that rounding counts.
    const posterior = model.dense && posteriorOf(settings, prior, { sizes, means, covariances });
    if (posterior && !posterior.gaussians.collinear) return posterior;
    const definite = regularize(shape, covariances, 0, summary);
    return posteriorOf(settings, prior, { sizes, means, covariances: definite });
  };
  return {
    eStep: ({ gaussians }) => gaussians,
    mStep,
    lowerBound: (logLikelihood, { logIntegral }, gaussians, estimates) =>
      entropyOf(logLikelihood, gaussians, estimates) + logIntegral,
    priorScatter: variancesOf({ ...shape, count: 1, covariances: prior.covariance }),
  };
}
