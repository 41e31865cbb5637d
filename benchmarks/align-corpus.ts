// Trains on some copies of the corpus and aligns it, in a new process. Prints its figures as JSON.
import { WordAligner } from 'gpu-em';
import { readPairs } from './corpus.js';

const { copies, ...options } = JSON.parse(process.argv[2]);
const once = readPairs();
const pairs = Array(copies).fill(once).flat();
const ends = [];
const started = performance.now();
const aligner = await new WordAligner(options).fit(pairs, {
  onProgress: () => ends.push(performance.now()),
});
const trained = performance.now();
const links = [];
// In parts, as a program that writes them out would: all the links at once are 60 bytes each.
for (let first = 0; first < pairs.length; first += once.length) {
  const part = await aligner.align(pairs.slice(first, first + once.length));
  if (first === 0) links.push(...part.slice(0, 1000));
}
// The last four, which for the HMM leaves out Model 1's, and the one that compiles its kernels.
const iterations = ends.slice(-4).map((end, i) => end - ends.at(i - 5));
const megabytes = (1024 * process.resourceUsage().maxRSS) / 1e6;
const milliseconds = { training: trained - started, whole: performance.now() - started };
console.log(JSON.stringify({ iterations, milliseconds, megabytes, links }));
