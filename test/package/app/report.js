// A user's server code, which the tests bundle and run in every way.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { backends, FuzzyCMeans, KMeans, WordAligner } from 'gpu-em';

/** The pool would hide a thread's failure by doing the work itself. */
function watchThreads() {
  const seen = { forms: [], answers: 0, errors: 0 };
  const send = Reflect.get(Worker.prototype, 'postMessage');
  Worker.prototype.postMessage = function (envelope) {
    const [order] = envelope;
    const { span } = order.board ?? order;
    if (!seen.forms.includes(span.form)) seen.forms.push(span.form);
    if (!this.isWatched) this.on('message', () => seen.answers++).on('error', () => seen.errors++);
    this.isWatched = true;
    send.call(this, envelope);
  };
  return seen;
}

export async function report() {
  const threads = watchThreads();
  const data = new Float32Array(2e6).map((_, i) => (i % 101) + (i % 7));
  const large = new KMeans({ backend: 'cpu', maxIter: 4, tol: 0 });
  await large.fit({ data, columns: 10 }, { onWarning() {} });
  await new WordAligner().fit([['a b', 'x y']]);

  const centers = {};
  const reasons = {};
  for (const { name, reason } of await backends()) {
    if (reason) {
      reasons[name] = reason;
      continue;
    }
    // Only GPU.js's kernels know this metric.
    const model = new FuzzyCMeans({ nClusters: 2, metric: 'manhattan', backend: name });
    centers[name] = (await model.fit([0, 1, 2, 20, 21, 22])).centers.flat().sort((a, b) => a - b);
  }
  return { threads, cores: availableParallelism(), inertia: large.inertia, centers, reasons };
}
