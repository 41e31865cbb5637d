// Peers that run in a process of their own: one process for all of a peer's jobs.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { COMPARED_POINTS } from '../support/ours.js';
import { PACE, SMOKE } from '../support/settings.js';
import { hasPackage } from './install.js';

const PYTHON = process.env.PYTHON ?? 'python3';
const RSCRIPT = process.env.RSCRIPT ?? 'Rscript';

/** Returns the path of a request that lists the jobs, with each data set in a file of its floats. */
function writeRequest(folder, jobs) {
  const files = new Map();
  const listed = jobs.map(({ values, ...job }) => {
    if (!files.has(values)) {
      files.set(values, `${folder}/${files.size}.floats`);
      writeFileSync(files.get(values), values);
    }
    return { ...job, file: files.get(values), bytes: values.BYTES_PER_ELEMENT };
  });
  const request = { jobs: listed, pace: PACE, comparedPoints: COMPARED_POINTS };
  writeFileSync(`${folder}/request.json`, JSON.stringify(request));
  return `${folder}/request.json`;
}

/** The process prints a line of JSON for each result. A job that has none is told why. */
function runPeer(name, command, args, jobs, timeout) {
  const folder = mkdtempSync(`${tmpdir()}/gpu-em-`);
  try {
    const { stdout, stderr, error, status, signal } = spawnSync(
      command,
      [...args, writeRequest(folder, jobs)],
      { encoding: 'utf8', maxBuffer: 2 ** 28, timeout },
    );
    const lines = (stdout ?? '').split('\n').filter((line) => line.startsWith('{'));
    const results = lines.map((line) => JSON.parse(line));
    const reason = error?.message ?? (stderr.trim().split('\n').at(-1) || `${signal ?? status}`);
    if (status !== 0 && results.length > 0) console.error(`${name} stopped early: ${stderr}`);
    return (job) => {
      const own = results.filter(({ work }) => work === job.work);
      return own.length > 0 ? own : [{ on: name, note: `missing: ${reason}` }];
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

// Each of these runs all the jobs, and returns a function from a job to its results.

export function pytorch(jobs) {
  const device = process.env.TORCH_DEVICE ?? (SMOKE ? 'cpu' : 'cuda');
  return runPeer('PyTorch', PYTHON, ['-B', 'benchmarks/peers/with_pytorch.py', device], jobs);
}

export function scikitLearn(jobs, timeout) {
  const args = ['-B', 'benchmarks/peers/with_scikit_learn.py'];
  return runPeer('scikit-learn', PYTHON, args, jobs, timeout);
}

export function faiss(jobs) {
  return runPeer('faiss', PYTHON, ['-B', 'benchmarks/peers/with_faiss.py'], jobs);
}

export function mclust(jobs) {
  return runPeer('mclust', RSCRIPT, ['benchmarks/peers/with_mclust.R'], jobs);
}

/** The rows of each table that R has, by its name. Without R there are none. */
export function realTables() {
  const options = { encoding: 'utf8', maxBuffer: 2 ** 28 };
  const { stdout } = spawnSync(RSCRIPT, ['benchmarks/peers/real_tables.R'], options);
  return JSON.parse(stdout || '{}');
}

export function tensorFlow(jobs) {
  const on = 'TensorFlow.js';
  if (!hasPackage('@tensorflow/tfjs-core')) return () => [{ on, note: 'missing: not installed' }];
  return runPeer(on, process.execPath, ['--import', 'tsx', 'benchmarks/peers/tensorflow.ts'], jobs);
}
