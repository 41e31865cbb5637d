import { runCase } from './run-case.js';

export * from './on-workers.js';

/** Each case's results, or its error. */
export async function cases(references) {
  const outcomes = [];
  for (const reference of references) {
    outcomes.push(await runCase(gpuEm, reference).catch((error) => ({ error: String(error) })));
  }
  return outcomes;
}

async function alignment({ pairs, options }) {
  const aligner = await new gpuEm.WordAligner(options).fit(pairs);
  const links = await aligner.align(pairs);
  const loaded = gpuEm.WordAligner.load(aligner.save(), { backend: options.backend });
  return {
    backend: aligner.backend,
    links,
    scores: Array.from(await loaded.score(pairs)),
    probabilities: Array.from(aligner.entries(), (entry) => entry[2]),
  };
}

export async function alignments(jobs) {
  const outcomes = [];
  for (const job of jobs) outcomes.push(await alignment(job));
  return outcomes;
}

/** Runs another scenario in a Web Worker. */
export function inWorker(job) {
  return new Promise((resolve, reject) => {
    const worker = new Worker('/worker.js');
    worker.onmessage = ({ data }) => (data.error ? reject(data.error) : resolve(data.result));
    worker.onerror = ({ message }) => reject(new Error(message));
    worker.postMessage(job);
  });
}

export async function changedGlobals(references) {
  const outcomes = await cases(references);
  return { outcomes, changed: window.changedGlobals() };
}

export async function tunedShaders(references) {
  return { outcomes: await cases(references), shaders: window.compiledShaders };
}

export async function underPolicy(references) {
  let evaluates = true;
  try {
    // oxlint-disable-next-line no-eval -- shows that the policy is in force
    window.eval('0');
  } catch {
    evaluates = false;
  }
  return { outcomes: await cases(references), evaluates };
}

function noise(rows, columns) {
  return { data: new Float32Array(rows * columns).map((_, i) => Math.sin(i * i)), columns };
}

export async function choice({ rows, options }) {
  const model = await new gpuEm.GaussianMixture(options).fit(noise(rows, 8), { onWarning() {} });
  return { backend: model.backend, warnings: model.warnings.map(({ code }) => code) };
}

/** Starts a fit that would take hours, and aborts it from a timer, after ten painted frames. */
export async function abortedFit({ backend, rows }) {
  const controller = new AbortController();
  let frames = 0;
  const paint = () => {
    if (++frames < 10) requestAnimationFrame(paint);
    else setTimeout(() => controller.abort());
  };
  const model = new gpuEm.KMeans({ backend, maxIter: 1e9, tol: 0 });
  const onProgress = ({ iteration }) => iteration === 1 && paint();
  const fit = model.fit(noise(rows, 8), { signal: controller.signal, onProgress });
  return { error: await fit.catch(({ name }) => name), frames };
}

/** Loses the device during a fit that names it, and during one that does not. Then fits again. */
export async function lostDevice(backend) {
  const fit = async (where, losses) => {
    const onProgress = ({ iteration }) => iteration === 2 && losses-- > 0 && window.loseDevices();
    const options = { nComponents: 2, pipeline: 'staged', maxIter: 4, tol: 0, backend: where };
    const model = new gpuEm.GaussianMixture(options);
    await model.fit(noise(300, 2), { onProgress, onWarning() {} });
    return {
      on: model.backend,
      means: model.means,
      warned: model.warnings.map(({ code }) => code),
    };
  };
  return {
    named: await fit(backend, 1).catch(String),
    automatic: await fit('auto', 1),
    next: await fit(backend, 0),
  };
}

export function refusal() {
  return new gpuEm.KMeans().fit([[1], [NaN]]).catch((error) => ({
    name: error.name,
    message: error.message,
    isInstance: error instanceof gpuEm.InputError && error instanceof Error,
  }));
}
