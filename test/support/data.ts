import { Random } from '../../src/core/random.js';

/** Rows in `groups` Gaussian groups of unit spread. Row i belongs to group i mod `groups`. */
export function blobs({ rows, columns, groups, gap = 4, seed = 1 }) {
  const random = new Random(seed);
  const centers = Array.from({ length: groups }, () =>
    Array.from({ length: columns }, () => gap * random.normal()),
  );
  const data = Array.from({ length: rows }, (_, i) =>
    centers[i % groups].map((center) => center + random.normal()),
  );
  return { data, centers };
}

/** The same, as one Float32Array, for sizes at which nested arrays are too slow. */
export function flatBlobs({ rows, columns, groups, gap = 4, seed = 1 }) {
  const { centers } = blobs({ rows: 0, columns, groups, gap, seed });
  const random = new Random(seed + 1);
  // A prime length, so that rows do not repeat.
  const noise = Float32Array.from({ length: 1_000_003 }, () => random.normal());
  const data = new Float32Array(rows * columns);
  for (let i = 0, at = 0; i < rows; i++) {
    const center = centers[i % groups];
    for (let d = 0; d < columns; d++, at++) data[at] = center[d] + noise[at % noise.length];
  }
  return { data: { data, columns }, centers };
}

/** A complete start for a mixture: equal weights, and unit covariances at `centers`. */
export function mixtureStart(centers, covarianceType) {
  const identity = () => centers[0].map((_, i, row) => row.map((__, j) => Number(i === j)));
  const precisions = {
    full: () => Array(centers.length).fill(identity()),
    tied: identity,
    diag: () => centers.map((center) => center.map(() => 1)),
    spherical: () => centers.map(() => 1),
  };
  return {
    covarianceType,
    nComponents: centers.length,
    weightsInit: centers.map(() => 1 / centers.length),
    meansInit: centers,
    precisionsInit: precisions[covarianceType]?.(),
  };
}

export const COVARIANCE_TYPES = ['full', 'tied', 'diag', 'spherical'];
export const quiet = { onWarning() {} };
