// Times a diagonal mixture in TensorFlow.js on WebGPU. Argument: a request. It has a process to
// itself because it wants WebGPU as globals.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { create, globals } from 'webgpu';
import { clocked, measure } from '../support/timing.js';

Object.assign(globalThis, globals);
globalThis.navigator ??= {};
navigator.gpu = create([]);
const require = createRequire(import.meta.url);
const tf = require('@tensorflow/tfjs-core');
require('@tensorflow/tfjs-backend-webgpu');
tf.enableProdMode();
if (!(await tf.setBackend('webgpu'))) throw new Error('TensorFlow.js found no WebGPU adapter');

/** Two ways to rᵀ·features. A long inner dimension is slow on some devices, so both are tried. */
const MOMENTS = {
  'one product': (r, features) => tf.matMul(r, features, true),
  'batched products': (r, features) => {
    const inRuns = (matrix) => tf.reshape(matrix, [-1, 1000, matrix.shape[1]]);
    return tf.sum(tf.matMul(inRuns(r), inRuns(features), true), 0);
  },
};

/** `features` caches x and x². */
function step(features, moments, { means, variances, weights }) {
  const [groups, columns] = means.shape;
  const scaled = tf.div(means, variances);
  const terms = tf.add(tf.mul(means, scaled), tf.log(tf.mul(variances, 2 * Math.PI)));
  const logits = tf.fused.matMul({
    a: features,
    b: tf.transpose(tf.concat([scaled, tf.div(-0.5, variances)], 1)),
    bias: tf.sub(tf.log(weights), tf.mul(0.5, tf.sum(terms, 1))),
  });
  const peaks = tf.max(logits, 1, true);
  const densities = tf.exp(tf.sub(logits, peaks));
  const totals = tf.matMul(densities, tf.ones([groups, 1]));
  const r = tf.div(densities, totals);
  // In two stages, since one workgroup makes each output of a sum.
  const sumRows = (matrix) => tf.sum(tf.sum(tf.reshape(matrix, [-1, 1000, matrix.shape[1]]), 1), 0);
  const counts = sumRows(r);
  const averages = tf.div(moments(r, features), tf.expandDims(counts, 1));
  const [centers, squares] = tf.split(averages, [columns, columns], 1);
  return {
    means: centers,
    variances: tf.add(tf.sub(squares, tf.square(centers)), 1e-6),
    weights: tf.div(counts, features.shape[0]),
    objective: tf.div(sumRows(tf.add(peaks, tf.log(totals))), features.shape[0]),
  };
}

async function fit({ start, iterations }, features, moments) {
  const means = tf.tensor2d(start);
  let state = {
    means,
    variances: tf.onesLike(means),
    weights: tf.fill([start.length], 1 / start.length),
  };
  const { ms, ...result } = await clocked(async () => {
    for (let i = 0; i < iterations; i++) {
      const last = state;
      state = tf.tidy(() => step(features, moments, last));
      tf.dispose(last);
    }
    const [centers, [objective]] = await Promise.all([state.means.array(), state.objective.data()]);
    return { centers, objective };
  });
  tf.dispose(state);
  return { ...result, ms: ms / iterations };
}

async function fasterForm(job, features) {
  const trials = [];
  for (const [form, moments] of Object.entries(MOMENTS)) {
    await fit({ ...job, iterations: 1 }, features, moments);
    trials.push({ form, ...(await fit({ ...job, iterations: 3 }, features, moments)) });
  }
  return trials.toSorted((a, b) => a.ms - b.ms)[0].form;
}

const { jobs, pace } = JSON.parse(readFileSync(process.argv[2], 'utf8'));
for (const job of jobs) {
  const { buffer, byteOffset, length } = readFileSync(job.file);
  const x = tf.tensor2d(new Float32Array(buffer, byteOffset, length / 4), [job.rows, job.columns]);
  const features = tf.tidy(() => tf.concat([x, tf.square(x)], 1));
  const form = await fasterForm(job, features);
  const result = await measure(() => fit(job, features, MOMENTS[form]), pace);
  const note = `${tf.version_core}, ${form}`;
  console.log(JSON.stringify({ work: job.work, on: 'TensorFlow.js', ...result, note }));
  tf.dispose([x, features]);
}
// Its device would keep the process alive.
process.stdout.write('', () => process.exit());
