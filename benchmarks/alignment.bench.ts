import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { alignmentErrorRate } from 'gpu-em';
import { kernelSource } from '../scripts/kernel-source.js';
import { DeviceBatch } from '../src/algorithms/word-aligner/device-batch.js';
import { PAGE, pagesFor } from '../src/algorithms/word-aligner/pages.js';
import { namedBackend } from '../src/backends/choice.js';
import { Task } from '../src/core/task.js';
import { directed, inBatches, readCorpus } from '../src/data/corpus.js';
import { reshape } from '../src/gpu/commands.js';
import { withStore } from '../src/gpu/store.js';
import { expectClose } from '../test/support/expect.js';
import { CORPUS_NAME, linksIn, readGold, readPairs } from './corpus.js';
import { GPUS, median, record } from './harness.js';

const run = (command, args, env) =>
  promisify(execFile)(command, args, { maxBuffer: 2 ** 28, env: { ...process.env, ...env } });
const gold = readGold();
const errorRate = (links) =>
  gold.length > 0
    ? `, error rate ${alignmentErrorRate(links.slice(0, gold.length), gold).aer.toFixed(4)}`
    : '';
const disagreement = (links, others) =>
  alignmentErrorRate(
    links,
    others.map((sure) => ({ sure })),
  ).aer;

async function ours(backend, copies = 1) {
  const args = ['--import', 'tsx', 'benchmarks/align-corpus.ts', backend, String(copies)];
  const { iterations, milliseconds, megabytes, links } = JSON.parse(
    (await run(process.execPath, args)).stdout,
  );
  const work = `alignment of ${copies} × ${CORPUS_NAME}`;
  const note = `training ${Math.round(milliseconds.training)} ms, peak memory ${Math.round(megabytes)} MB${errorRate(links)}`;
  record({
    work: `${work}, an iteration`,
    on: backend,
    ms: Number(median(iterations).toPrecision(3)),
  });
  record({ work: `${work}, the whole job`, on: backend, ms: Math.round(milliseconds.whole), note });
  return links;
}

/** With -I 6 it makes five updates and then decodes, as we do. */
async function fastAlign() {
  const work = `alignment of 1 × ${CORPUS_NAME}, the whole job`;
  if (spawnSync('fast_align').error)
    return record({ work, on: 'fast_align', note: 'not on the PATH' });
  const folder = mkdtempSync(`${tmpdir()}/gpu-em-`);
  writeFileSync(
    `${folder}/corpus`,
    readPairs()
      .map((pair) => `${pair.map((side) => side.join(' ')).join(' ||| ')}\n`)
      .join(''),
  );
  const started = performance.now();
  const running = run('fast_align', ['-i', `${folder}/corpus`, '-d', '-o', '-v', '-I', '6'], {
    OMP_NUM_THREADS: '1',
  });
  const starts = [];
  running.child.stderr.on(
    'data',
    (text) => text.includes('ITERATION') && starts.push(performance.now()),
  );
  const { stdout } = await running.finally(() => rmSync(folder, { recursive: true }));
  const ms = Math.round(performance.now() - started);
  const links = stdout.split('\n', 1000).map((line) => linksIn(line));
  const iteration = median(starts.slice(1).map((end, i) => end - starts[i]));
  record({
    work: work.replace('the whole job', 'an iteration'),
    on: 'fast_align, one thread',
    ms: Math.round(iteration),
  });
  record({ work, on: 'fast_align, one thread', ms, note: errorRate(links).slice(2) });
  return links;
}

describe('word alignment', () => {
  it('beside fast_align', async () => {
    const onEachOfOurs = async () => {
      const exact = await ours('cpu');
      for (const { name } of GPUS.slice(0, 1)) {
        expect(disagreement(await ours(name), exact)).to.be.below(0.002);
        await ours(name, 10);
      }
      return exact;
    };
    // Each takes one core, so a machine with many runs the two side by side.
    const peer = fastAlign();
    if (availableParallelism() < 8) await peer;
    const [links, theirs] = await Promise.all([onEachOfOurs(), peer]);
    if (theirs) expect(disagreement(links, theirs)).to.be.below(0.15);
  });

  for (const entry of GPUS.slice(0, 1)) {
    it('the straightforward E-step beside the one that ships', async () => {
      const [{ gpu: device }, task] = [await namedBackend(entry), new Task()];
      const [bitext] = inBatches(
        directed(await readCorpus(readPairs(), task), false, true),
        2 ** 23,
      );
      const straightforward = kernelSource(
        readFileSync('benchmarks/straightforward-e-step.ts', 'utf8'),
      );
      const diagonal = { tension: 4, nullProbability: 0.08 };
      await withStore(device, task, async (store) => {
        const batch = await DeviceBatch.upload(store, bitext);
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
              batch.pairs,
              4,
              0.08,
            ),
          'a sum for each token': (gpu) =>
            batch.launchPosteriors(gpu, batch.launchCandidates(gpu, [scores], diagonal)),
        };
        const results = [];
        for (const [form, launch] of Object.entries(forms)) {
          const times = [];
          for (let repeat = 0; repeat < 600; repeat++) {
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
