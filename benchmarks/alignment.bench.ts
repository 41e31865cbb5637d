import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { alignmentErrorRate, symmetrize, WordAligner } from 'gpu-em';
import { kernelSource } from '../scripts/kernel-source.js';
import { inBatches } from '../src/algorithms/word-aligner/corpus/bitext.js';
import { readCorpus } from '../src/algorithms/word-aligner/corpus/corpus.js';
import { DeviceBatch } from '../src/algorithms/word-aligner/device/batch.js';
import { PAGE, pagesFor } from '../src/algorithms/word-aligner/device/pages.js';
import { directionOf } from '../src/algorithms/word-aligner/models/parameters.js';
import { checkOptions } from '../src/algorithms/word-aligner/options.js';
import { namedBackend } from '../src/backends/choice.js';
import { Task } from '../src/core/task.js';
import { reshape } from '../src/gpu/runtime/extents.js';
import { withStore } from '../src/gpu/runtime/store.js';
import { expectClose } from '../test/support/expect.js';
import { CORPUS_NAME, linksIn, readGold, readPairs, readText } from './corpus.js';
import { GPUS, median, record } from './harness.js';
import { SMOKE } from './support/settings.js';

const run = (command, args, env) =>
  promisify(execFile)(command, args, { maxBuffer: 2 ** 28, env: { ...process.env, ...env } });
const gold = readGold();
const [GPU] = GPUS.map(({ name }) => name);
const HMM = { model: 'hmm', direction: 'both' };
const BEST = { model: 'best', direction: 'both' };

/** Settings were chosen on the first 100 gold pairs, so the others are the fair test. */
function errorRates(links) {
  if (gold.length === 0) return 'no gold links';
  const rate = (first, end) =>
    alignmentErrorRate(links.slice(first, end), gold.slice(first, end)).aer.toFixed(4);
  const parts = `first 100 pairs ${rate(0, 100)}, other ${gold.length - 100} ${rate(100, gold.length)}`;
  return `error rate ${rate(0, gold.length)} (${parts})`;
}

const compared = (links, others) =>
  alignmentErrorRate(
    links,
    others.map((sure) => ({ sure })),
  );

const workOf = (job, part, copies = 1) => `${job} alignment of ${copies} × ${CORPUS_NAME}, ${part}`;

async function measure(job) {
  const { backend: on, model = 'diagonal', direction, copies } = job;
  const args = ['--import', 'tsx', 'benchmarks/align-corpus.ts', JSON.stringify(job)];
  const { iterations, milliseconds, megabytes, links } = JSON.parse(
    (await run(process.execPath, args)).stdout,
  );
  const name = `${direction === 'both' ? 'two-way' : 'forward'} ${model}`;
  const note = `training ${Math.round(milliseconds.training)} ms, peak memory ${Math.round(megabytes)} MB, ${errorRates(links)}`;
  record({ work: workOf(name, 'an iteration', copies), on, ms: median(iterations) });
  record({ work: workOf(name, 'the whole job', copies), on, ms: milliseconds.whole, note });
  return links;
}

const measured = new Map();

/** The links of the first pairs. Each job runs once, however many cases compare with it. */
function ours(backend, options) {
  const job = { backend, copies: 1, ...options };
  const key = JSON.stringify(job);
  if (!measured.has(key)) measured.set(key, measure(job));
  return measured.get(key);
}

const FAST_ALIGN = 'fast_align, one thread';

/** With -I 6 it makes five updates and then decodes, as we do. */
async function fastAlign(file, direction) {
  const args = [
    '-i',
    file,
    '-d',
    '-o',
    '-v',
    '-I',
    '6',
    ...(direction === 'reverse' ? ['-r'] : []),
  ];
  const started = performance.now();
  const running = run('fast_align', args, { OMP_NUM_THREADS: '1' });
  const starts = [];
  running.child.stderr.on(
    'data',
    (text) => text.includes('ITERATION') && starts.push(performance.now()),
  );
  const { stdout } = await running;
  const ms = performance.now() - started;
  const links = stdout
    .replace(/\n$/, '')
    .split('\n', 1000)
    .map((line) => linksIn(line));
  const iteration = median(starts.slice(1).map((end, i) => end - starts[i]));
  const name = `${direction} diagonal`;
  record({ work: workOf(name, 'an iteration'), on: FAST_ALIGN, ms: iteration });
  record({ work: workOf(name, 'the whole job'), on: FAST_ALIGN, ms, note: errorRates(links) });
  return { ms, links };
}

/** Each job takes one core, so a machine with many runs them side by side. */
async function runAll(jobs) {
  if (availableParallelism() >= 8) return Promise.all(jobs.map((job) => job()));
  const results = [];
  for (const job of jobs) results.push(await job());
  return results;
}

async function fastAlignBothWays() {
  const work = workOf('two-way diagonal', 'the whole job');
  if (spawnSync('fast_align').error)
    return record({ work, on: FAST_ALIGN, note: 'not on the PATH' });
  const folder = mkdtempSync(`${tmpdir()}/gpu-em-`);
  const file = `${folder}/corpus`;
  writeFileSync(file, readText());
  const [forward, reverse] = await runAll(
    ['forward', 'reverse'].map((direction) => () => fastAlign(file, direction)),
  ).finally(() => rmSync(folder, { recursive: true }));
  const merged = (heuristic) =>
    forward.links.map((links, pair) => symmetrize(links, reverse.links[pair], heuristic));
  const notes = ['grow-diag-final-and', 'intersect'].map(
    (heuristic) => `${heuristic}: ${errorRates(merged(heuristic))}`,
  );
  const note = `the sum of its two directions; ${notes.join('; ')}`;
  record({ work, on: FAST_ALIGN, ms: forward.ms + reverse.ms, note });
  return { forward: forward.links, agreed: merged('intersect') };
}

/** With `prefix` 0 it keeps whole words. It trains both directions, on all cores. */
async function eflomal(prefix) {
  const work = workOf('two-way best', 'the whole job');
  const on = `eflomal, ${prefix ? `on ${prefix} letters` : 'on whole words'}`;
  if (spawnSync('eflomal-align').error) return record({ work, on, note: 'not on the PATH' });
  const folder = mkdtempSync(`${tmpdir()}/gpu-em-`);
  const [corpus, ...outputs] = ['corpus', 'forward', 'reverse'].map((name) => `${folder}/${name}`);
  const stems = ['--source-prefix', String(prefix), '--target-prefix', String(prefix)];
  try {
    writeFileSync(corpus, readText());
    const started = performance.now();
    await run('eflomal-align', ['-i', corpus, '-f', outputs[0], '-r', outputs[1], ...stems]);
    const ms = performance.now() - started;
    const [forward, reverse] = outputs.map((path) =>
      readFileSync(path, 'utf8')
        .replace(/\n$/, '')
        .split('\n', 1000)
        .map((line) => linksIn(line)),
    );
    const links = forward.map((own, pair) => symmetrize(own, reverse[pair]));
    record({ work, on, ms, note: errorRates(links) });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

describe('word alignment', () => {
  it('beside fast_align', async () => {
    const eachOfOurs = async () => ({
      diagonal: GPU && (await ours(GPU)),
      hmm: GPU && (await ours(GPU, HMM)),
      exact: await ours('cpu'),
    });
    const [theirs, { diagonal, hmm, exact }] = await runAll([fastAlignBothWays, eachOfOurs]);
    if (GPU) expect(compared(diagonal, exact).aer).to.be.below(0.002);
    if (theirs) expect(compared(exact, theirs.forward).aer).to.be.below(0.15);
    // The HMM is another model, but it finds most links on which fast_align's directions agree.
    if (theirs && GPU) expect(compared(hmm, theirs.agreed).recall).to.be.above(0.7);
  });

  it('the HMM on cpu', async () => {
    const exact = await ours('cpu', HMM);
    if (GPU) expect(compared(await ours(GPU, HMM), exact).aer).to.be.below(0.002);
  });

  it('the best model beside eflomal', async () => {
    for (const prefix of [0, 4]) await eflomal(prefix);
    const exact = await ours('cpu', BEST);
    expect(compared(exact, await ours('cpu', HMM)).recall).to.be.above(0.5);
    if (GPU) expect(compared(await ours(GPU, BEST), exact).aer).to.be.below(0.002);
  });

  if (GPU) {
    it('each model on the GPU', async () => {
      const [diagonal, hmm, best] = [await ours(GPU), await ours(GPU, HMM), await ours(GPU, BEST)];
      for (const links of [diagonal, best]) expect(compared(links, hmm).recall).to.be.above(0.5);
    });

    it('the best model on ten copies of the corpus', async () => {
      // A software renderer would take minutes.
      const on = SMOKE ? 'cpu' : GPU;
      const links = await ours(on, { ...BEST, copies: 10 });
      expect(compared(links, await ours(on, BEST)).aer).to.be.below(0.05);
    });

    it('ten copies of the corpus', async () => {
      const links = await ours(GPU, { copies: 10 });
      const pairs = readPairs();
      const sampleWeight = pairs.map(() => 10);
      const weighted = await new WordAligner({ backend: GPU }).fit(pairs, { sampleWeight });
      const expected = await weighted.align(pairs.slice(0, links.length));
      expect(compared(links, expected).aer).to.be.below(0.002);
    });
  }

  for (const entry of GPUS.slice(0, 1)) {
    it('the straightforward E-step beside the one that ships', async () => {
      const [{ gpu: device }, task] = [await namedBackend(entry), new Task()];
      const [bitext] = inBatches(
        directionOf(await readCorpus(readPairs(), task, {}), false, checkOptions({})),
        2 ** 23,
      );
      const straightforward = kernelSource(
        readFileSync('benchmarks/straightforward-e-step.ts', 'utf8'),
      );
      const diagonal = { tension: 4, nullProbability: 0.08 };
      await withStore(device, task, async (store) => {
        const batch = await DeviceBatch.upload(store, bitext, false);
        const scores = await store.copy(
          new Float32Array(batch.cells).map((_, i) => 1 + (i % 7)),
          pagesFor(batch.cells),
        );
        const forms = {
          'a sum for each cell': (gpu) =>
            gpu.launch(
              straightforward,
              scores.shape,
              { page: PAGE, longest: 1024 },
              scores,
              batch.launchPairOfCell(gpu),
              batch.directions[0].pairs,
              4,
              0.08,
            ),
          'a sum for each token': (gpu) => {
            const pairOfCell = batch.launchPairOfCell(gpu);
            const candidates = batch.launchCandidates(gpu, 0, pairOfCell, scores, { diagonal });
            return batch.launchPosteriors(gpu, pairOfCell, [candidates]);
          },
        };
        const results = [];
        for (const [form, launch] of Object.entries(forms)) {
          const times = [];
          for (let repeat = 0; repeat < (SMOKE ? 2 : 600); repeat++) {
            const started = performance.now();
            const [head] = await device.turn((gpu) => gpu.read(reshape(launch(gpu), [PAGE])));
            times.push(performance.now() - started);
            if (repeat === 0) results.push(head);
          }
          record({
            work: `E-step of ${batch.cells} cells, ${form}`,
            on: entry.name,
            ms: Number(median(times).toPrecision(3)),
          });
        }
        expectClose(results[0], results[1], 1e-5);
      });
    });
  }
});
