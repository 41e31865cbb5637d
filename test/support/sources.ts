import { BayesianGaussianMixture, FuzzyCMeans, GaussianMixture, KMeans } from '../../src/index.js';
import { COVARIANCE_TYPES, flatBlobs, mixtureStart } from './data.js';
import { expectClose } from './expect.js';

/** The rows from `first` to `end` of flat data. */
export const slice = ({ data, columns }, first, end = data.length / columns) => ({
  data: data.subarray(first * columns, end * columns),
  columns,
});

/** A stream of flat data, `size` rows at a time. */
export const inChunks = (flat, size) =>
  function* () {
    const rows = flat.data.length / flat.columns;
    for (let first = 0; first < rows; first += size) yield slice(flat, first, first + size);
  };

/** Three groups in two columns, one group after another, so that no part is like the whole. */
export function sortedBlobs(rows) {
  const { data, centers } = flatBlobs({ rows, columns: 2, groups: 3 });
  const sorted = data.data.map((_, at) => {
    const row = Math.floor(at / 2);
    return data.data[2 * ((row % (rows / 3)) * 3 + Math.floor(row / (rows / 3))) + (at % 2)];
  });
  return { data: { data: sorted, columns: 2 }, centers };
}

export type Fit = [title: string, Model: new (options: object) => object, options: object];

/** Every way in which a fit reads its rows. */
export function everyFit(centers): Fit[] {
  const brief = { maxIter: 2, tol: 0 };
  const given = { nClusters: 3, centersInit: centers, ...brief };
  const stranded = [centers[0], [1e3, 1e3], [-1e3, 1e3]];
  return [
    ...COVARIANCE_TYPES.map((type) => [
      `a ${type} mixture`,
      GaussianMixture,
      { ...mixtureStart(centers, type), ...brief },
    ]),
    [
      'the staged pipeline',
      GaussianMixture,
      { ...mixtureStart(centers, 'diag'), pipeline: 'staged', ...brief },
    ],
    [
      'a mixture with shared axes',
      GaussianMixture,
      { ...mixtureStart(centers, 'full'), covarianceType: 'VVE', ...brief },
    ],
    [
      'a Bayesian mixture',
      BayesianGaussianMixture,
      { nComponents: 3, meansInit: centers, ...brief },
    ],
    ...['euclidean', 'diagonal', 'mahalanobis'].map((metric) => [
      `${metric} c-means`,
      FuzzyCMeans,
      { ...given, metric },
    ]),
    [
      'c-means with stranded centres',
      FuzzyCMeans,
      { ...given, centersInit: stranded, fuzziness: 1.1 },
    ],
    ['k-means', KMeans, given],
    ['cosine k-means', KMeans, { ...given, metric: 'cosine' }],
    ['haversine k-means', KMeans, { ...given, metric: 'haversine' }],
    ['k-means with empty clusters', KMeans, { ...given, centersInit: stranded }],
  ];
}

/** The same for the starts that are drawn. */
export const SEEDED_FITS: Fit[] = [
  ['k-means++', KMeans, { nClusters: 5, maxIter: 1, tol: 0, randomState: 3 }],
  ['c-means from k-means++', FuzzyCMeans, { nClusters: 4, metric: 'diagonal', maxIter: 1, tol: 0 }],
  ['a mixture with noise', GaussianMixture, { nComponents: 2, noise: true, maxIter: 1, tol: 0 }],
  [
    'a mixture from random rows',
    GaussianMixture,
    { nComponents: 4, initParams: 'randomFromData', maxIter: 1, tol: 0 },
  ],
];

export function expectSameFit(model, expected, tolerance) {
  const numbers = (fitted) => {
    const { prototype: extras, noiseBox = {}, ...parameters } = fitted.toJSON().parameters;
    return [Object.values({ ...parameters, ...noiseBox }), extras?.sizes ?? []];
  };
  expectClose([numbers(model), model.nIter], [numbers(expected), expected.nIter], tolerance);
}
