/** Sizes past these are refused before anything is allocated. Every back end runs up to them. */
export const LIMITS = {
  columns: 4096,
  clusters: 4096,
  /** k-means takes more, in groups of the above. */
  kMeansClusters: 65_536,
  /** Clusters × columns. */
  centerValues: 2 ** 27,
  /** The same in a saved model, whose text must fit in one string. */
  savedValues: 2 ** 24,
  /** Columns with full or tied covariances. A thread loops D²/2 times, and Mesa stops it at 65,535. */
  denseColumns: 256,
  /** Components × columns², with full or tied covariances. */
  denseEntries: 2 ** 24,
  /** Floats that a pass may keep for each row, so that one run of rows fits in 128 MiB. */
  rowScratch: 2 ** 17,
  /** Rows × clusters, where the host must hold that matrix. */
  hostCells: 2 ** 28,
  /** Rows of a stream whose labels a fit keeps. */
  streamLabels: 2 ** 22,
  /** The size of a value or a weight. Squares and their sums then stay finite in float64. */
  magnitude: 1e100,
  /** The size of a model's mean or centre, which rounding may put just past its rows. */
  mean: 1e101,
  /** The size of a variance, a precision or a sum of squares. */
  square: 1e250,
} as const;
