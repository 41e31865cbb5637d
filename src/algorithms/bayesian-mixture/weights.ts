import { total } from '../../core/arrays.js';
import { digamma, logGamma } from '../../core/gamma.js';

/** What the posterior says of the weights α. */
export interface WeightPosterior {
  /** The Dirichlet's M parameters, or for a process the two of each component's Beta. */
  readonly concentration: Float64Array[];
  /** E[α], summing to 1. */
  readonly weights: Float64Array;
  /** E[log α]. */
  readonly logWeights: Float64Array;
  /** The logarithm of the posterior's normalising integral. */
  readonly logIntegral: number;
}

function dirichlet(concentration: Float64Array): WeightPosterior {
  const all = total(concentration);
  return {
    concentration: [concentration],
    weights: concentration.map((own) => own / all),
    logWeights: concentration.map((own) => digamma(own) - digamma(all)),
    logIntegral: total(concentration.map(logGamma)) - logGamma(all),
  };
}

/**
 * Blei and Jordan, "Variational inference for Dirichlet process mixtures" (2006). Each component breaks
 * off a share of what the earlier ones left, and that share is Beta(1 + its rows, γ + the later ones').
 */
function dirichletProcess(sizes: Float64Array, prior: number): WeightPosterior {
  const own = sizes.map((size) => 1 + size);
  const later = sizes.map((_, m) => prior + total(sizes.subarray(m + 1)));
  const [weights, logWeights] = [sizes.slice(), sizes.slice()];
  let [left, logLeft, logIntegral] = [1, 0, 0];
  for (let m = 0; m < sizes.length; m++) {
    const beta = dirichlet(Float64Array.of(own[m], later[m]));
    weights[m] = left * beta.weights[0];
    logWeights[m] = logLeft + beta.logWeights[0];
    left *= beta.weights[1];
    logLeft += beta.logWeights[1];
    logIntegral += beta.logIntegral;
  }
  const all = total(weights);
  return {
    concentration: [own, later],
    weights: weights.map((weight) => weight / all),
    logWeights,
    logIntegral,
  };
}

/** For components of these sizes, and a prior concentration γ. */
export function weightPosterior(
  sizes: Float64Array,
  prior: number,
  isProcess: boolean,
): WeightPosterior {
  return isProcess ? dirichletProcess(sizes, prior) : dirichlet(sizes.map((size) => prior + size));
}
