// Scenarios for 'cpu' on workers. All but `longTasks` need watch-workers.js.
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const quiet = { onWarning() {} };

function pretendCores(value) {
  Object.defineProperty(navigator, 'hardwareConcurrency', { value, configurable: true });
}

/** Row i lies near corner i mod 8 of a cube. */
function corners(rows, columns, Type = Float32Array) {
  const data = new Type(rows * columns);
  for (let at = 0; at < data.length; at++) {
    const side = (Math.floor(at / columns) >> ((at % columns) % 3)) & 1;
    data[at] = 3 * side + Math.sin((at * at) % 1e6);
  }
  return { data, columns };
}

function create(name, options) {
  const seeds = [0, 1, 2].map((value) => new Array(12).fill(value));
  const sized = {
    GaussianMixture: { nComponents: 8 },
    MeanShift: { bandwidth: 2, seeds },
  };
  return new gpuEm[name]({ backend: 'cpu', ...(sized[name] || { nClusters: 8 }), ...options });
}

function firstRows({ data, columns }, length) {
  return Array.from({ length }, (_, i) => data.subarray(i * columns, (i + 1) * columns));
}

function hashOf({ buffer }) {
  return new Int32Array(buffer).reduce((hash, word) => (Math.imul(hash, 31) + word) | 0, 0);
}

async function untilWorkersEnd() {
  while (seen.ended < seen.started) await pause(50);
}

/** Every bit that each model finds, on plain, weighted, uploaded and streamed rows. */
export async function fitsOnCores({ cores, models, answersBeforeFailure }) {
  pretendCores(cores);
  window.answersBeforeFailure = answersBeforeFailure;
  const data = corners(100001, 12);
  const sampleWeight = new Float64Array(100001).map((_, i) => i % 3);
  const bitsOf = async (name, rows, options) => {
    const model = create(name, { maxIter: 4, tol: 0 });
    const labels = await model.fitPredict(rows, { ...quiet, ...options });
    return [JSON.stringify(model), hashOf(labels)];
  };
  const bits = [];
  const answers = [];
  for (const name of models) {
    const before = seen.answers;
    bits.push(await bitsOf(name, data));
    answers.push(seen.answers - before);
  }
  const uploaded = await gpuEm.upload(data, { backend: 'cpu' });
  // Two calls at once cut the same rows in different ways.
  const calls = [['KMeans'], ['GaussianMixture'], ['KMeans', { sampleWeight }]];
  bits.push(await Promise.all(calls.map(([name, options]) => bitsOf(name, uploaded, options))));
  // Fewer centres void the bounds that the workers hold.
  for (const nClusters of [9, 8]) {
    const model = create('KMeans', {
      maxIter: 4,
      tol: 0,
      centersInit: firstRows(data, nClusters),
      nClusters,
    });
    bits.push(JSON.stringify(await model.fit(uploaded, quiet)));
  }
  uploaded.dispose();
  bits.push(await bitsOf('KMeans', () => [data]));
  return { bits, answers, seen, isolated: Boolean(window.crossOriginIsolated) };
}

/** What the workers have done after each iteration. They go idle after the fourth, and at the end. */
export async function lifeOfWorkers({ rows }) {
  pretendCores(3);
  const fit = async (onProgress) => {
    const model = create('KMeans', { maxIter: 6, tol: 0 });
    return JSON.stringify(await model.fit(corners(rows, 12), { ...quiet, onProgress }));
  };
  await create('KMeans').fit(corners(100, 12), quiet);
  const startedForFewRows = seen.started;
  const steps = [];
  const interrupted = await fit(async ({ iteration }) => {
    steps.push({ ...seen });
    if (iteration === 4) await untilWorkersEnd();
  });
  const atEnd = { ...seen };
  await untilWorkersEnd();
  return { startedForFewRows, steps, atEnd, fits: [interrupted, await fit()] };
}

/** Aborts a fit that would take hours while its workers are busy, and then fits again. */
export async function abortOnWorkers() {
  pretendCores(3);
  const data = corners(200000, 12);
  const controller = new AbortController();
  const endless = create('KMeans', { maxIter: 1e9, tol: 0 });
  const fit = endless.fit(data, { signal: controller.signal }).catch(({ name }) => name);
  while (seen.answers < 20) await pause(1);
  controller.abort();
  const error = await fit;
  await untilWorkersEnd();
  const afterAbort = { ...seen };
  await create('KMeans', { maxIter: 4, tol: 0 }).fit(data, quiet);
  return { error, afterAbort, seen };
}

/** What `work` resolves to, with its time and the page's tasks of over 50 ms during it. */
async function observed(work) {
  await pause(100);
  const tasks = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ entryTypes: ['longtask'] });
  const started = performance.now();
  const result = await work();
  const ms = performance.now() - started;
  await pause(100);
  return {
    ...result,
    ms,
    tasks: tasks.map(({ startTime, duration }) => ({ at: startTime - started, duration })),
  };
}

/** During a whole fit, the reading of its rows too. */
export function longTasks({ name, options, rows, columns, cores }) {
  if (cores) pretendCores(cores);
  const data = corners(rows, columns, Float64Array);
  return observed(async () => {
    const model = create(name, options);
    await model.fitPredict(data, quiet);
    return { nIter: model.nIter };
  });
}

/** During the palette of pure noise, which is the slowest picture of its size. */
export function paletteOfNoise({ pixels, nColors }) {
  const image = new ImageData(pixels / 1000, 1000);
  for (let at = 0; at < 4 * pixels; at++) image.data[at] = at % 4 === 3 ? 255 : 255 * Math.random();
  return observed(async () => {
    const { colors, labels } = await gpuEm.palette(image, { nColors });
    return { colors, used: new Set(labels.subarray(0, 10000)).size };
  });
}
