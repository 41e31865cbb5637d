export { BayesianGaussianMixture } from './algorithms/bayesian-mixture/bayesian-mixture.js';
export type { BayesianGaussianMixtureOptions } from './algorithms/bayesian-mixture/options.js';
export { FuzzyCMeans } from './algorithms/fuzzy-c-means/fuzzy-c-means.js';
export type { FuzzyCMeansOptions } from './algorithms/fuzzy-c-means/options.js';
export type { CandidateResult } from './algorithms/gaussian-mixture/candidates.js';
export type { CategoryParameters } from './algorithms/gaussian-mixture/categorical.js';
export type { CovarianceType } from './algorithms/gaussian-mixture/covariance-models.js';
export type { Criterion } from './algorithms/gaussian-mixture/criteria.js';
export { GaussianMixture } from './algorithms/gaussian-mixture/gaussian-mixture.js';
export type { Covariances, MixtureParameters } from './algorithms/gaussian-mixture/mixture.js';
export type { GaussianMixtureOptions } from './algorithms/gaussian-mixture/options.js';
export type { Samples } from './algorithms/gaussian-mixture/sample.js';
export {
  type MixtureSelection,
  selectMixture,
} from './algorithms/gaussian-mixture/select-mixture.js';
export type {
  SelectionOptions,
  SelectionProgress,
} from './algorithms/gaussian-mixture/selection-options.js';
export { KMeans } from './algorithms/k-means/k-means.js';
export type { KMeansOptions } from './algorithms/k-means/options.js';
export { load } from './algorithms/load.js';
export { type BandwidthOptions, estimateBandwidth } from './algorithms/mean-shift/bandwidth.js';
export { MeanShift, type MovingPoints } from './algorithms/mean-shift/mean-shift.js';
export type { MeanShiftOptions } from './algorithms/mean-shift/options.js';
export {
  type Palette,
  type PaletteColor,
  type PaletteOptions,
  palette,
} from './algorithms/palette/palette.js';
export { adjustedRandScore, normalizedMutualInfoScore } from './algorithms/scores/agreement.js';
export type { Labels } from './algorithms/scores/labels.js';
export {
  calinskiHarabaszScore,
  daviesBouldinScore,
  type ScoreOptions,
  type SilhouetteOptions,
  silhouetteScore,
} from './algorithms/scores/scores.js';
export type { ClusterCandidate } from './algorithms/select-clusters/candidates.js';
export type {
  ClusterCriterion,
  ClusterSelectionOptions,
  ClusterSelectionProgress,
} from './algorithms/select-clusters/options.js';
export {
  type ClusterSelection,
  selectClusters,
} from './algorithms/select-clusters/select-clusters.js';
export type { CenterParameters } from './algorithms/shared/centers-state.js';
export type { NearestCenters } from './algorithms/shared/nearest-few.js';
export type { LoadOptions, SavedModel } from './algorithms/shared/saving.js';
export type { SentencePair } from './algorithms/word-aligner/corpus/corpus.js';
export { tokenize } from './algorithms/word-aligner/corpus/tokenize.js';
export {
  type AlignmentScores,
  alignmentErrorRate,
  type GoldLinks,
  type Heuristic,
  type Link,
  symmetrize,
} from './algorithms/word-aligner/links.js';
export type { Translation } from './algorithms/word-aligner/models/lexicon.js';
export type { WordAlignerOptions } from './algorithms/word-aligner/options.js';
export {
  type AlignerParameters,
  type AlignOptions,
  WordAligner,
} from './algorithms/word-aligner/word-aligner.js';
export { backends } from './backends/registry.js';
export { BackendError, InputError, NotFittedError } from './core/errors.js';
export type {
  BackendChoice,
  BackendInfo,
  BackendName,
  CallOptions,
  FitOptions,
  Progress,
  Warning,
  WeightedOptions,
} from './core/types.js';
export type { ResultMatrix } from './data/result-matrix.js';
export type { Stream } from './data/stream.js';
export type { Cluster, Data, Upload } from './sources/data.js';
export { type UploadOptions, upload } from './sources/upload.js';
