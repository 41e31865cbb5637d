import { setOf } from './expect-kept.js';
import { APART, NEW_ROWS, PAIRS, ROWS, START, WEIGHTS } from './inputs.js';

const CPU = { backend: 'cpu' };
/** With no tolerance, a better rule for stopping changes no result. */
const STEPS = { ...CPU, maxIter: 3, tol: 0 };
const QUIET = { onWarning() {} };
const HEURISTICS = ['intersect', 'union', 'grow-diag', 'grow-diag-final', 'grow-diag-final-and'];

const each = (option, values, more) => values.map((value) => ({ [option]: value, ...more }));
const sorted = (points) => points.toSorted((a, b) => a[0] - b[0]);
const thrice = (value) => [value, value, value];

/** For each class: a fixed start, the options to vary from it, and the members to read. */
const MODELS = {
  GaussianMixture: {
    start: { nComponents: 3, meansInit: START, weightsInit: [0.2, 0.3, 0.5] },
    options: [
      { precisionsInit: thrice(JSON.parse('[[2, 0.5], [0.5, 1]]')) },
      { covarianceType: 'tied', precisionsInit: JSON.parse('[[2, 0.5], [0.5, 1]]') },
      { covarianceType: 'diag', precisionsInit: thrice([2, 1]) },
      { covarianceType: 'spherical', precisionsInit: thrice(2), regCovar: 0.5 },
      { pipeline: 'staged', precisionsInit: thrice([2, 1]) },
    ],
    members:
      'weights means covariances precisions lowerBound predictProba scoreSamples score bic aic icl',
  },
  KMeans: {
    start: { nClusters: 3, centersInit: START },
    options: [{}, { maxIter: 1 }, { backend: 'reference' }, { backend: ['cpu', 'reference'] }],
    members: 'centers labels inertia transform score',
  },
  FuzzyCMeans: {
    start: { nClusters: 3, centersInit: START },
    options: [
      {},
      { fuzziness: 1.5 },
      { maxIter: 300, tol: 0.01 },
      ...each('metric', ['diagonal', 'mahalanobis', 'manhattan']),
    ],
    members: 'centers labels objective partitionCoefficient xieBeni memberships',
  },
  MeanShift: {
    start: { maxIter: 300, tol: 1e-3 },
    options: [
      {},
      { kernel: 'flat' },
      { bandwidth: 0.7, tol: 0.01 },
      { bandwidth: 1, seeds: START },
      { bandwidth: 1.5, kernel: 'flat', binSeeding: true },
      { bandwidth: 1.5, kernel: 'flat', clusterAll: false },
    ],
    members: 'centers labels bandwidth',
  },
};

const ALIGNERS = [
  ...each('model', ['ibm1', 'ibm2', 'diagonal', 'hmm']),
  ...each('direction', ['reverse', 'both']),
  ...each('heuristic', HEURISTICS.slice(1), { direction: 'both' }),
  { model: 'hmm', direction: 'both', ibm1Iter: 2 },
  { useNull: false },
  { nullProbability: 0.3, alpha: 0.5 },
  { tension: 2, optimizeTension: false },
  { variationalBayes: false, maxIter: 50, tol: 0.05 },
];

async function membersOf(model, names, input) {
  const values = {};
  for (const name of names.split(' ')) {
    values[name] = typeof model[name] === 'function' ? await model[name](input) : model[name];
  }
  return values;
}

/** The class of the error that a call ends in. */
async function refusal(library, call) {
  try {
    await call();
    return 'none';
  } catch (error) {
    return error instanceof (library[error.name] ?? Error) && error.name;
  }
}

async function warningsOf(model, data) {
  const heard = [];
  await model.fit(data, { onWarning: (warning) => heard.push(warning) });
  return [heard, model.warnings].map((warnings) => setOf(warnings.map(({ code }) => code)));
}

const mixture = ({ GaussianMixture }, options) =>
  GaussianMixture.fromParameters(
    { weights: [0.2, 0.3, 0.5], means: START, covariances: [1, 2, 3], covarianceType: 'spherical' },
    { ...STEPS, ...options },
  );

/** Calls of the library, by name. Each takes the package's exports. */
export const LIBRARY_CASES = {
  async 'every form of data'(library) {
    const { KMeans, upload } = library;
    const flat = ROWS.flat();
    const uploaded = await upload(ROWS, CPU);
    const forms = [
      ROWS.map((row) => Float32Array.from(row)),
      { data: Int16Array.from(flat), columns: 2 },
      await mixture(library).predictProba(ROWS),
      { data: Uint8ClampedArray.of(1, 2, 3, 255, 9, 8, 7, 255), width: 2, height: 1 },
      flat,
      () => [ROWS.slice(0, 7), ROWS.slice(7)],
      uploaded,
    ];
    const centers = [];
    for (const data of forms) {
      centers.push((await new KMeans({ ...CPU, nClusters: 1 }).fit(data, QUIET)).centers);
    }
    return { centers, upload: await membersOf(uploaded, 'rows columns backend dispose') };
  },

  async 'a mixture from parameters'(library) {
    const model = mixture(library);
    return {
      sample: model.sample(3, { randomState: 5 }),
      defaultSample: model.sample(),
      conditional: await membersOf(model.conditional([0], [1.5]), 'weights means covariances'),
      impute: await model.impute([[1, Number.NaN]]),
      score: await model.score(ROWS, { sampleWeight: WEIGHTS }),
      warmStart: (await mixture(library, { warmStart: true }).fit(ROWS, QUIET)).means,
    };
  },

  async 'initParams and randomState'({ GaussianMixture }) {
    const means = [];
    for (const options of each('initParams', ['kmeans', 'k-means++', 'randomFromData'])) {
      const model = new GaussianMixture({ ...STEPS, ...options, nComponents: 3, randomState: 7 });
      means.push((await model.fit(ROWS, QUIET)).means);
    }
    return means;
  },

  async 'restarts, on groups that every start finds'({ KMeans }) {
    return sorted((await new KMeans({ ...CPU, nClusters: 3, nInit: 3 }).fit(APART)).centers);
  },

  async 'selectMixture, on groups that every start finds'({ selectMixture }) {
    const found = {};
    for (const criterion of ['bic', 'aic', 'icl']) {
      const options = { ...CPU, nComponents: [1, 3], covarianceType: ['diag'], criterion };
      const { best, results } = await selectMixture(APART, { ...options, ...QUIET });
      found[criterion] = { means: sorted(best.means), results };
    }
    return found;
  },

  estimateBandwidth: async ({ estimateBandwidth }) => [
    await estimateBandwidth(ROWS, CPU),
    await estimateBandwidth(ROWS, { ...CPU, quantile: 0.1, sampleWeight: WEIGHTS }),
    await estimateBandwidth(ROWS, { ...CPU, nSamples: 20, randomState: 3 }),
  ],

  'symmetrize and alignmentErrorRate'({ symmetrize, alignmentErrorRate }) {
    const forward = JSON.parse('[[0, 0], [1, 1], [1, 2], [5, 4], [0, 6]]');
    const reverse = JSON.parse('[[0, 0], [1, 1], [2, 1], [3, 6], [7, 7]]');
    return {
      merged: [undefined, ...HEURISTICS].map((rule) => symmetrize(forward, reverse, rule)),
      scores: alignmentErrorRate([forward], [{ sure: reverse, possible: [[5, 4]] }]),
    };
  },

  'warning codes': async ({ KMeans, FuzzyCMeans, WordAligner }) => [
    await warningsOf(new FuzzyCMeans({ ...CPU, maxIter: 1 }), ROWS),
    await warningsOf(new KMeans({ ...CPU, nClusters: 3 }), [1, 1, 1, 2]),
    await warningsOf(
      new FuzzyCMeans({ ...CPU, fuzziness: 500, centersInit: START.slice(1) }),
      ROWS,
    ),
    await warningsOf(new WordAligner(CPU), [...PAIRS, [[], ['rien']]]),
  ],

  async errors(library) {
    const { KMeans } = library;
    const calls = [
      () => new KMeans({ nClusters: 0 }),
      () => new KMeans({ noSuchOption: 1 }),
      () => new KMeans(CPU).fit([...ROWS, [1, Number.NaN]]),
      () => KMeans.load('{}'),
      () => new KMeans(CPU).centers,
      () => new KMeans(CPU).predict(ROWS),
      () => new KMeans({ backend: 'webgl2' }).fit(ROWS),
      () => new KMeans(CPU).fit(ROWS, { signal: AbortSignal.abort() }),
    ];
    return Promise.all(calls.map((call) => refusal(library, call)));
  },

  async 'WordAligner: the defaults'({ WordAligner }) {
    const model = await new WordAligner(CPU).fit(PAIRS);
    return {
      ...(await membersOf(model, 'nIter converged backend tension')),
      probabilities: [model.probability('house', 'maison'), model.probability(null, 'la')],
      translations: model.translations('house', 2),
      entries: Object.fromEntries(Array.from(model.entries(), ([s, t, p]) => [`${s} ${t}`, p])),
    };
  },
};

for (const options of ALIGNERS) {
  LIBRARY_CASES[`WordAligner ${JSON.stringify(options)}`] = async ({ WordAligner }) => {
    const model = await new WordAligner({ ...CPU, ...options }).fit(PAIRS, QUIET);
    return membersOf(model, 'nIter align score', PAIRS);
  };
}

for (const [name, { start, options, members }] of Object.entries(MODELS)) {
  const create = (library, own) => new library[name]({ ...STEPS, ...start, ...own });

  LIBRARY_CASES[`${name}: the defaults`] = async (library) => {
    const model = await new library[name]().fit(ROWS, QUIET);
    const { format, algorithm, options: defaults } = model.toJSON();
    return { format, algorithm, defaults };
  };

  LIBRARY_CASES[`${name}: weights and progress`] = async (library) => {
    const progress = [];
    const onProgress = async (step) => {
      if (step.iteration === 2) progress.push({ ...step, parameters: await step.parameters() });
    };
    const fitOptions = { ...QUIET, sampleWeight: WEIGHTS, onProgress };
    return { labels: await create(library, options[0]).fitPredict(ROWS, fitOptions), progress };
  };

  for (const own of options) {
    LIBRARY_CASES[`${name} ${JSON.stringify(own)}`] = async (library) => {
      const model = await create(library, own).fit(ROWS, QUIET);
      return membersOf(model, `nIter converged nFeatures backend predict ${members}`, NEW_ROWS);
    };
  }
}
