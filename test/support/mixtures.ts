import { Matrix } from 'ml-matrix';
import { Random } from '../../src/core/random.js';

/** Parameters of overlapping components. Dense covariances are strongly correlated. */
export function randomMixture(covarianceType, { count, columns, seed = 1 }) {
  const random = new Random(seed);
  const list = (length, item) => Array.from({ length }, item);
  const normals = (rows) => list(rows, () => list(columns, () => random.normal()));
  const variance = () => 0.5 + random.uniform();
  const dense = () => {
    const root = new Matrix(normals(columns));
    return root.mmul(root.transpose()).div(columns).add(Matrix.eye(columns).mul(0.2)).to2DArray();
  };
  const covariances = {
    full: () => list(count, dense),
    tied: dense,
    diag: () => list(count, () => list(columns, variance)),
    spherical: () => list(count, variance),
  }[covarianceType]();
  const weights = list(count, (_, m) => (2 * (m + 1)) / (count * (count + 1)));
  return { covarianceType, weights, means: normals(count), covariances };
}
