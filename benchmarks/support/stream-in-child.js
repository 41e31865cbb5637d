// Fits a stream of made-up rows from a seeded start, in a process of its own, and prints its figures as JSON.
import { GaussianMixture } from 'gpu-em';

const { rows, columns, groups, backend } = JSON.parse(process.argv[2]);
const CHUNK_ROWS = 10_000;

const noise = Float32Array.from({ length: CHUNK_ROWS * columns }, (_, at) => Math.sin(at * at));
let [passes, sourceMs] = [0, 0];

/** Sorted: group g lies about (10g, 10g, …), and ends before the next begins. Each chunk is a new array. */
function* chunks() {
  passes++;
  for (let first = 0; first < rows; first += CHUNK_ROWS) {
    const started = performance.now();
    const center = 10 * Math.floor((first * groups) / rows);
    const data = noise.slice(0, Math.min(CHUNK_ROWS, rows - first) * columns);
    for (let at = 0; at < data.length; at++) data[at] += center;
    sourceMs += performance.now() - started;
    yield { data, columns };
  }
}

const ends = [];
const options = { nComponents: groups, covarianceType: 'diag', maxIter: 3, tol: 0, backend };
const started = performance.now();
const model = await new GaussianMixture(options).fit(chunks, {
  onProgress: () => ends.push(performance.now()),
});
console.log(
  JSON.stringify({
    ends,
    passes,
    processorMs:
      (process.resourceUsage().userCPUTime + process.resourceUsage().systemCPUTime) / 1000,
    wholeMs: performance.now() - started,
    sourceMs: sourceMs / passes,
    megabytes: Math.round((1024 * process.resourceUsage().maxRSS) / 1e6),
    means: model.means.map(([mean]) => mean),
  }),
);
