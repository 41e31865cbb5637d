import { roundUp } from '../../core/arrays.js';

// Tuned shaders read and write vectors of four floats, and every offset here counts such vectors.

/** The score of a cluster that only pads the others out. */
export const NEVER = 3e38;

export const vectorsIn = (floats: number): number => Math.ceil(floats / 4);

/** What multiplies a row's difference from a cluster before it is squared. */
export type Factors = 'none' | 'diagonal' | 'triangular';

export interface ParameterShape {
  readonly columns: number;
  /** The number of clusters, padded to whole tiles. */
  readonly width: number;
  readonly factors: Factors;
}

/** A triangular factor is taken this many rows at a time, each only as far as its diagonal. */
export function factorRows(columns: number): number {
  return columns <= 12 ? roundUp(columns, 4) : 8;
}

/** What is known of a column: its weight in a distance, and in its unit, `regCovar`, 1 / its standard deviation, and the origin. */
export const COLUMN_FACTS = { scale: 0, regCovar: 1, perDeviation: 2, origin: 3 } as const;

/** Where each part lies in a job's `parameters`. */
export interface ParameterLayout {
  /** D × width. */
  readonly points: number;
  /** D × width if diagonal. If triangular: blocks of rows × D × width × the rows of a block. */
  readonly factors: number;
  /** For each cluster, what its scores begin from. */
  readonly biases: number;
  /** For each cluster, its squared length. */
  readonly norms: number;
  /** A row of D numbers for each of `COLUMN_FACTS`, the scales first. */
  readonly columnFacts: number;
  /** width × D: the points about which rows are summed. */
  readonly anchors: number;
  readonly size: number;
}

export function parameterLayout({ columns, width, factors }: ParameterShape): ParameterLayout {
  const matrix = (columns * width) / 4;
  const matrices = { none: 0, diagonal: 1, triangular: roundUp(columns, factorRows(columns)) };
  const biases = matrix * (1 + matrices[factors]);
  const norms = biases + width / 4;
  const columnFacts = norms + width / 4;
  const anchors = columnFacts + Object.keys(COLUMN_FACTS).length * vectorsIn(columns);
  const size = anchors + width * vectorsIn(columns);
  return { points: 0, factors: matrix, biases, norms, columnFacts, anchors, size };
}

/** The float at which entry (j, d) of cluster k's triangular factor lies, from the first factor. */
export function triangularIndex(
  { columns, width }: ParameterShape,
  k: number,
  j: number,
  d: number,
): number {
  const rows = factorRows(columns);
  return ((Math.floor(j / rows) * columns + d) * width + k) * rows + (j % rows);
}

/** Which sums a pass keeps beside Σp and Σpδ: none, Σpδ², or Σpδδᵀ. */
export type SecondMoments = 'none' | 'diagonal' | 'dense';

/** The second moments of a row on which its score depends. */
export const SECOND_OF: Readonly<Record<Factors, SecondMoments>> = {
  none: 'none',
  diagonal: 'diagonal',
  triangular: 'dense',
};

/** The 4×4 blocks that cover the lower triangle of so many vectors. */
export const blocksIn = (vectors: number): number => (vectors * (vectors + 1)) / 2;

/** One cluster's sums: a vector that begins with Σp, then Σpδ, then any second moments. */
export function recordSize(columns: number, second: SecondMoments): number {
  const vectors = vectorsIn(columns);
  return 1 + vectors + { none: 0, diagonal: vectors, dense: 4 * blocksIn(vectors) }[second];
}

/** The float at which Σpδ_aδ_b lies, for b ≤ a, from the first second moment. */
export function productIndex(a: number, b: number): number {
  return 16 * (blocksIn(a >> 2) + (b >> 2)) + 4 * (a % 4) + (b % 4);
}

/**
 * The second moments of a flat component are summed in whitened coordinates, z = Vδ. Each component
 * has a vector of `NOTES`, and then its V, laid out as those moments are. A diagonal V would change
 * no digit, so a diagonal component that is "whitened" is only summed about its own mean.
 */
export function whiteningSize({ columns, factors }: Omit<ParameterShape, 'width'>): number {
  const vectors = vectorsIn(columns);
  return 1 + (factors === 'triangular' ? 4 * blocksIn(vectors) : vectors);
}

/** Whether V is in use, whether the last update needs better sums or the next one may, and the bias that it found. */
export const NOTES = { isWhitened: 0, isRough: 1, isNearlyRough: 2, bias: 3 } as const;

/** After the usual parameters: each component's whitening, and then room for the updates' factors. */
export function whiteningLayout(
  shape: ParameterShape,
): Record<'whitening' | 'corrections' | 'size', number> {
  const whitening = parameterLayout(shape).size;
  const all = shape.width * whiteningSize(shape);
  return { whitening, corrections: whitening + all, size: whitening + 2 * all };
}

/** The entries of a centre's report. Its move is measured in the metric, and in standard deviations. */
export const CENTER_REPORT = {
  squaredMove: 0,
  weight: 1,
  largestMove: 2,
  largestRelativeMove: 3,
} as const;
