// What every suite shares: the back ends to measure, the sizes, and the record of results.
import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { basename } from 'node:path';
import { backends } from 'gpu-em';
import { FULL, RESULTS, SMOKE } from './support/settings.js';

export { median } from './support/timing.js';

export const BACKENDS = (await backends()).filter(({ available }) => available);

const HOST_NAMES = ['cpu', 'wasm'];
export const CPUS = BACKENDS.filter(({ name }) => HOST_NAMES.includes(name));

/** One device for each back end. Software renderers are for tests: their speed says nothing. */
export const GPUS = BACKENDS.filter(
  ({ name, hardware }, i) =>
    ![...HOST_NAMES, 'reference'].includes(name) &&
    (hardware || SMOKE) &&
    BACKENDS[i - 1]?.name !== name,
);

const hardware = {
  gpus: Object.fromEntries(GPUS.map(({ name, device }) => [name, device])),
  cpu: `${cpus()[0].model}, ${availableParallelism()} cores`,
  node: process.version,
};
const machine = (GPUS[0]?.device ?? hardware.cpu).toLowerCase().match(/[a-z\d]+/g);
const sizes = SMOKE ? 'smoke' : FULL ? 'full' : 'quick';
const rowsOfSuite = new Map();
let suite;

/** `row` has `work`, `on`, and `ms` or a `note` that says why not. Charts read its other fields. */
export function record(row) {
  const rounded = row.ms === undefined ? row : { ...row, ms: Number(row.ms.toPrecision(4)) };
  const rows = [...(rowsOfSuite.get(suite) ?? []), rounded];
  rowsOfSuite.set(suite, rows);
  if (!RESULTS) return;
  // Written at once, so that a run that is cut short keeps what it measured.
  mkdirSync(RESULTS, { recursive: true });
  writeFileSync(
    `${RESULTS}/${suite}.${machine.slice(0, 8).join('-')}.${sizes}.json`,
    `${JSON.stringify({ suite, sizes, hardware, rows }, null, 1)}\n`,
  );
}

beforeEach(function () {
  suite = basename(this.currentTest.file, '.bench.ts');
});

after(() => {
  console.log(hardware);
  if (GPUS.length === 0) console.log('No GPU was found, so only the CPU was measured.');
  console.table([...rowsOfSuite.values()].flat(), ['work', 'on', 'ms', 'note']);
});
