// Fits as the first call in a new process, and again if asked. Prints its figures as JSON.
import { quiet } from '../../test/support/data.js';
import { blobs, jobOf } from './jobs.js';
import { dataOf, modelFor } from './ours.js';
import { clocked, median } from './timing.js';

const { algorithm, shape, iterations, backend, repeatFor } = JSON.parse(process.argv[2]);
const job = jobOf(algorithm, blobs(...shape), iterations);
const before = process.memoryUsage.rss();
const fit = async () => {
  const model = await modelFor(job, { backend }).fit(dataOf(job), quiet);
  const objective = model.inertia ?? model.lowerBound ?? model.objective;
  return { objective, nIter: model.nIter, backend: model.backend };
};
const first = await clocked(fit);
const megabytes = {
  input: Math.round(job.values.byteLength / 1e6),
  added: Math.round((1024 * process.resourceUsage().maxRSS - before) / 1e6),
};
const later = [];
for (const started = performance.now(); performance.now() - started < repeatFor; ) {
  later.push((await clocked(fit)).ms);
}
console.log(JSON.stringify({ ...first, work: job.work, megabytes, laterMs: median(later) }));
