// Trains on some copies of the corpus and aligns it, in a new process. Prints its figures as JSON.
import { WordAligner } from 'gpu-em';
import { readPairs } from './corpus.js';

const [backend, copies = '1'] = process.argv.slice(2);
const once = readPairs();
const pairs = Array(Number(copies)).fill(once).flat();
const ends = [];
const started = performance.now();
const aligner = await new WordAligner({ backend }).fit(pairs, {
  onProgress: () => ends.push(performance.now()),
});
const trained = performance.now();
const links = [];
// In parts, as a program that writes them out would: all the links at once are 60 bytes each.
for (let first = 0; first < pairs.length; first += once.length) {
  const part = await aligner.align(pairs.slice(first, first + once.length));
  if (first === 0) links.push(...part.slice(0, 1000));
}
const iterations = ends.slice(1).map((end, i) => end - ends[i]);
const megabytes = (1024 * process.resourceUsage().maxRSS) / 1e6;
const milliseconds = { training: trained - started, whole: performance.now() - started };
console.log(JSON.stringify({ iterations, milliseconds, megabytes, links }));
