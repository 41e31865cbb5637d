// `cpu` on every core beside one core, on Linux. It needs no mocha, so it can be bundled into one file:
//   npx esbuild benchmarks/cores.ts --bundle --platform=node --format=esm --packages=external --outfile=dist/cores.js
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { cloud, jobOf } from './support/jobs.js';
import { timeOurs } from './support/ours.js';
import { SMOKE } from './support/settings.js';

/** Algorithm, rows, columns and clusters. */
const SHAPES = [
  ['diag', 1_000_000, 32, 32],
  ['full', 500_000, 20, 10],
  ['full', 4_000_000, 3, 8],
  ['kMeans', 2_000_000, 24, 40],
  ['kMeans', 200_000, 300, 100],
  ['cMeans', 1_000_000, 32, 32],
];

async function timeAll() {
  const results = [];
  for (const [algorithm, rows, ...shape] of SHAPES) {
    const data = cloud(SMOKE ? rows / 50 : rows, ...shape);
    const job = jobOf(algorithm, data, algorithm === 'kMeans' ? 10 : 4);
    const { ms, objective } = await timeOurs(job, { backend: 'cpu' });
    results.push({ work: job.work, ms, objective });
  }
  return results;
}

function onOneCore() {
  const [, core] = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'));
  const command = [process.execPath, ...process.execArgv, process.argv[1], '--alone'];
  return JSON.parse(execFileSync('taskset', ['-c', core, ...command], { encoding: 'utf8' }));
}

if (process.argv.includes('--alone')) {
  if (availableParallelism() > 1) throw new Error('taskset did not confine this process.');
  console.log(JSON.stringify(await timeAll()));
} else {
  const alone = onOneCore();
  const rows = (await timeAll()).map(({ work, ms, objective }, i) => ({
    work,
    'one core': Number(alone[i].ms.toPrecision(4)),
    'every core': Number(ms.toPrecision(4)),
    gain: Number((alone[i].ms / ms).toFixed(2)),
    'same bits': objective === alone[i].objective,
  }));
  const mean = rows.reduce((all, { gain }) => all * gain, 1) ** (1 / rows.length);
  console.table(rows);
  console.log(`${availableParallelism()} cores are ${mean.toFixed(2)} times as fast as one.`);
}
