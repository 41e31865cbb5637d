import { InvalidArgumentError, type Option } from 'commander';
import {
  BayesianGaussianMixture,
  type ClusterCriterion,
  FuzzyCMeans,
  GaussianMixture,
  KMeans,
  MeanShift,
} from '../../index.js';
import { flag, jsonArray, list, number, positiveNumber } from './flags.js';
import type { Missing } from './reading-flags.js';

export type Mixture = GaussianMixture | BayesianGaussianMixture;
export type Estimator = Mixture | FuzzyCMeans | KMeans | MeanShift;

export function isMixture(model: Estimator): model is Mixture {
  return model instanceof GaussianMixture || model instanceof BayesianGaussianMixture;
}

/** A clustering command. Its flags are the options of its class, which checks them. */
export interface Method {
  readonly command: 'gmm' | 'cmeans' | 'kmeans' | 'meanshift';
  readonly title: string;
  readonly description: string;
  readonly Estimator: new (options: object) => Estimator;
  /** The option that `-k` sets, and the one that gives a start for each cluster. */
  readonly count?: { option: 'nComponents' | 'nClusters'; start: string; byDefault: number };
  /** This is the library's default, which a resumed fit counts down from. */
  readonly maxIter: number;
  /** Its ways to go on past a missing cell. */
  readonly missing: readonly Missing[];
  readonly options: Option[];
  readonly examples: string[];
}

/** A model with no random start has no default number of `starts`, and `--n-init` does nothing. */
function loopOptions(maxIter: number, tol: number, starts?: string): Option[] {
  return [
    flag('--max-iter <n>', `the most iterations (default: ${maxIter})`, number),
    flag('--tol <x>', `stop at a smaller change; 0 never stops early (default: ${tol})`, number),
    flag(
      '--n-init <n>',
      `restarts, of which the best is kept (default: ${starts})`,
      number,
    ).hideHelp(!starts),
    flag('--random-state <n>', 'the seed (default: 0)', number),
  ];
}

const METRICS = 'euclidean (the default), cosine for embeddings, or haversine for places';

const centersInit = (): Option =>
  flag('--centers-init <json>', 'the starting centres, or a file from --save', jsonArray);

const CENTER_STARTS = '1, or 10 for a range of -k';

/** The flags of a range of k. The first criterion is the default. */
function choiceOptions(...criteria: ClusterCriterion[]): Option[] {
  const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');
  const criterion = (text: string): string => {
    const found = criteria.find((name) => plain(name) === plain(text));
    if (found) return found;
    throw new InvalidArgumentError(`It must be one of ${criteria.join(', ')}.`);
  };
  const [first, ...others] = criteria;
  return [
    flag(
      '--criterion <name>',
      `what ranks a range of -k: ${first} (the default), ${others.join(', ')}`,
      criterion,
    ),
    flag('--sample-size <n>', "the most rows in that range's silhouette (default: 10000)", number),
  ];
}

export const BAYESIAN_OPTION = flag(
  '--bayesian',
  'fit by variational Bayes: -k is the most clusters, and those not needed stay empty',
).conflicts([
  ...['noise', 'noiseDensity', 'categorical', 'criterion', 'pipeline'],
  ...['weightsInit', 'precisionsInit', 'warmStart', 'checkpoint'],
]);

/** The options of `gmm --bayesian` alone. */
export const PRIOR_OPTIONS: Option[] = [
  flag(
    '--weight-concentration-prior-type <name>',
    'dirichletProcess (the default) or dirichletDistribution',
  ),
  flag('--weight-concentration-prior <x>', 'lower empties more clusters (default: 1 / k)', number),
  flag('--mean-prior <json>', "where the means are expected (default: the rows' mean)", jsonArray),
  flag('--mean-precision-prior <x>', 'how many rows that is worth (default: 1)', number),
  flag(
    '--covariance-prior <json>',
    "a matrix, a diagonal or a variance (default: the rows')",
    (text) => (Number.isFinite(Number(text)) ? number(text) : jsonArray(text)),
  ),
  flag(
    '--degrees-of-freedom-prior <x>',
    'how many rows that is worth (default: as many as columns)',
    number,
  ),
];

export const METHODS: Method[] = [
  {
    command: 'gmm',
    title: 'Gaussian mixture',
    description: 'fit a Gaussian mixture to a table or a picture',
    Estimator: GaussianMixture,
    maxIter: 100,
    missing: ['drop', 'impute', 'marginalize'],
    count: { option: 'nComponents', start: 'meansInit', byDefault: 1 },
    options: [
      flag(
        '--covariance-type <type>',
        "full, tied, diag, spherical or one of mclust's, such as VEV; several to compare, or all for its fourteen (default: full)",
        (text) => (text.includes(',') ? list(text) : text),
      ),
      flag('--criterion <name>', 'what ranks mixtures; bic by default').choices([
        'bic',
        'aic',
        'icl',
      ]),
      flag('--noise', 'add a uniform component for outliers, and label its rows -1'),
      flag(
        '--noise-density <x>',
        "the same, with this density (default: one over the rows' bounding box)",
        positiveNumber,
      ),
      flag('--reg-covar <x>', 'added to every variance (default: 1e-6)', number),
      flag('--init-params <name>', 'kmeans, k-means++ or randomFromData (default: kmeans)'),
      flag('--weights-init <json>', 'the starting weights', jsonArray),
      flag('--means-init <json>', 'the starting means, or a file from --save', jsonArray),
      flag('--precisions-init <json>', 'the inverses of the starting covariances', jsonArray),
      flag('--pipeline <name>', 'fused, or staged: the six published kernels (default: fused)'),
      ...loopOptions(100, 1e-3, '1'),
    ],
    examples: [
      'gmm flowers.csv -k 3 --out labelled.csv --save model.json',
      'gmm flowers.csv -k 1-9 --covariance-type all --plot choice.svg',
      'gmm readings.csv -k 2 --noise --out labelled.csv',
      'gmm flowers.csv -k 10 --bayesian --max-iter 1000',
      'gmm survey.csv -k 4 --missing impute --out filled.csv',
      'gmm customers.csv -k 4 --categorical plan,region --missing marginalize --standardize',
      'gmm photo.png -k 8 --out segmented.png',
    ],
  },
  {
    command: 'cmeans',
    title: 'Fuzzy c-means',
    description: 'cluster by fuzzy c-means',
    Estimator: FuzzyCMeans,
    maxIter: 300,
    missing: ['drop', 'marginalize'],
    count: { option: 'nClusters', start: 'centersInit', byDefault: 2 },
    options: [
      flag('--fuzziness <x>', 'above 1; higher blurs the memberships (default: 2)', number),
      flag('--metric <name>', `${METRICS}; or diagonal, mahalanobis or manhattan`),
      centersInit(),
      ...choiceOptions('xieBeni', 'silhouette', 'calinskiHarabasz', 'daviesBouldin'),
      ...loopOptions(300, 1e-5, CENTER_STARTS),
    ],
    examples: [
      'cmeans cells.tsv -k 5 --columns CD3,CD4,CD8 --out labelled.tsv',
      'cmeans cells.tsv -k 2-10 --standardize',
    ],
  },
  {
    command: 'kmeans',
    title: 'k-means',
    description: 'cluster by k-means',
    Estimator: KMeans,
    maxIter: 300,
    missing: ['drop', 'marginalize'],
    count: { option: 'nClusters', start: 'centersInit', byDefault: 8 },
    options: [
      flag('--metric <name>', METRICS),
      centersInit(),
      ...choiceOptions('calinskiHarabasz', 'silhouette', 'daviesBouldin'),
      ...loopOptions(300, 1e-4, CENTER_STARTS),
    ],
    examples: [
      'kmeans customers.csv -k 2-10 --standardize --plot choice.svg',
      'kmeans embeddings.npy -k 256 --metric cosine --out topics.csv',
      'kmeans photo.jpg -k 8 --out poster.png',
    ],
  },
  {
    command: 'meanshift',
    title: 'Mean shift',
    description: 'cluster by mean shift, which finds how many',
    Estimator: MeanShift,
    maxIter: 300,
    missing: ['drop'],
    options: [
      flag('--bandwidth <x>', "the kernel's width (default: estimated)", number),
      flag('--metric <name>', METRICS),
      flag('--kernel <name>', "gaussian, or flat for scikit-learn's results (default: gaussian)"),
      flag('--bin-seeding', 'start from a grid, not from every row: far quicker on large data'),
      flag('--seeds <json>', 'the points to start from', jsonArray),
      flag('--cluster-all', 'the default').hideHelp(),
      flag('--no-cluster-all', 'label a row -1 if no centre is within the bandwidth'),
      flag(
        '--predict-by <name>',
        'nearest, or basin: a saved model labels rows as the fit did (default: nearest)',
      ),
      ...loopOptions(300, 1e-3),
    ],
    examples: [
      'meanshift places.csv --columns east,north --bandwidth 500 --plot peaks.svg',
      'meanshift photo.png --bin-seeding --bandwidth 12 --out segmented.png',
    ],
  },
];
