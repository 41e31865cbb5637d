/** What passes take and give. All of it is plain data, in the data's own units. */

/** Consecutive rows, for a pass on the CPU. */
export interface Block {
  readonly rows: number;
  readonly columns: number;
  /** Row-major. */
  readonly values: Float64Array;
  readonly weights: Float64Array;
}

/** Sums over rows. Those of two sets of rows add up, entry by entry, to those of their union. */
export type Statistics<Name extends string = string> = Record<Name, Float64Array>;

/** What a pass spends on one row, from which the sizes of blocks and tiles follow. */
export interface Cost {
  /** Multiply-adds. */
  readonly work: number;
  /** Floats, in the widest of its intermediate results. */
  readonly scratch: number;
}

/** How distance is measured. The default is the squared Euclidean distance. */
export interface Metric {
  /** Sum the absolute differences, and do not square. */
  readonly manhattan?: boolean;
  /** D numbers that multiply the columns' differences. */
  readonly scales?: Float64Array;
  /** Measure between W(x − origin) and W(c − origin), for this lower triangular D×D factor W. */
  readonly whitening?: { readonly factor: Float64Array; readonly origin: Float64Array };
}

/** K points in D columns. */
export interface Centers {
  readonly count: number;
  readonly columns: number;
  /** K×D. */
  readonly centers: Float64Array;
  readonly metric?: Metric;
  /** Whether the centres' sums are to include `missed`: K×D, the weight of the gaps that they skip. */
  readonly countsGaps?: boolean;
  /** What is added to each centre's squared distances when labels are found. Only tuned shaders take it. */
  readonly biases?: Float64Array;
}

/** Euclidean centres, and where they stood in the last iteration. */
export interface ReassignJob extends Centers {
  /** K×D. Without it, every row joins its centre anew. */
  readonly before?: Float64Array;
  /** A point among the rows, the same in each iteration. It changes no result. */
  readonly origin: Float64Array;
  /** 2×(D + 1): adding and subtracting one rounds a term to its coarse grid, or to its fine one. */
  readonly rounders: Float64Array;
}

/** K×(D + 1): Σw·x and then Σw, each as two parts that lie on grids, and so add without rounding. */
export type ExactSums = Statistics<'coarse' | 'fine'>;

export interface FuzzyJob extends Centers {
  readonly fuzziness: number;
}

/** Weighted points, to which each row sums its distances as users see them. */
export interface DistanceSumsJob extends Centers {
  readonly weights: Float64Array;
  readonly sphere?: 'cosine' | 'haversine';
}

/** Mean shift's moving points. */
export interface ShiftJob extends Centers {
  readonly bandwidth: number;
  /** Whether the kernel is flat, rather than Gaussian. */
  readonly flat: boolean;
}

/** Such a job without its points. */
export type ShiftShape = Omit<ShiftJob, 'centers'>;

/** For shares p of the rows: `weight` is Σp (K), and `deviation` is Σp(x − centre) (K×D). */
export type CenterSums = Statistics<'weight' | 'deviation'>;

/** Those sums, and the one number that the model minimises. */
export type CenterStatistics = CenterSums & Statistics<'objective'>;

/** For a row of weight w and membership u, c-means' share p is w·u^m. `crispness` is Σw·u². */
export type FuzzyStatistics = CenterStatistics & Statistics<'crispness'>;

/** A mixture, ready to evaluate: log(α·N(x)) = offset − ½‖W(x − μ)‖². */
export interface Gaussians {
  readonly count: number;
  readonly columns: number;
  /** Whether W is a lower triangular matrix, rather than a diagonal. */
  readonly dense: boolean;
  /** M×D. */
  readonly means: Float64Array;
  /** W, the Cholesky factors of the precisions: M×D×D if dense, otherwise M×D. */
  readonly factors: Float64Array;
  readonly offsets: Float64Array;
  /** Whether some component is so flat that float32 would lose its thinnest direction. */
  readonly collinear: boolean;
  /** With categories, the columns before the levels. Past them W is diagonal, and no scatter is needed. */
  readonly numeric?: number;
  /** For each column, what a gap there adds to a row's log density. */
  readonly gapOffsets?: Float64Array;
  /** What each gap adds to the last component's log density alone, which then stands for noise. */
  readonly lastGapOffset?: number;
}

/** An E-step, and the M×D points about which to sum the moments. */
export interface MomentsJob {
  readonly gaussians: Gaussians;
  readonly anchors: Float64Array;
}

/**
 * With δ = x − anchor: `weight` is Σp (M), `deviation` is Σpδ (M×D), and `scatter` is Σpδδᵀ
 * (M×D×D if dense, otherwise its diagonal).
 */
export type Moments = Statistics<'weight' | 'deviation' | 'scatter'>;

/** The moments under an E-step's responsibilities, and the rows' log-likelihood. */
export type ExpectedMoments = Moments & Statistics<'logLikelihood'>;

/** Gives each row wholly to its nearest centre, and sums the moments about the M×D `anchors`. */
export interface DivisionJob extends Centers {
  readonly anchors: Float64Array;
  /** Whether `scatter` holds matrices, rather than their diagonals. */
  readonly dense: boolean;
}

/** Two log-likelihoods, of one number each. `classified` counts each row under its likeliest component alone. */
export type Likelihoods = Statistics<'logLikelihood' | 'classified'>;
