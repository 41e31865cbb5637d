// Opening a .npy file should take less than twice as long as reading its bytes.
import { writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { expect } from 'chai';
import { dump } from 'npyjs';
import { openDataFile } from '../src/node/cli/data-files.js';
import { useFolder } from '../test/support/command.js';
import { median, record } from './harness.js';
import { SMOKE } from './support/settings.js';
import { clocked } from './support/timing.js';

const [ROWS, COLUMNS] = [SMOKE ? 1000 : 1_000_000, 128];
const RUNS = 7;

/** The quickest way to a file's bytes: one read, into memory that is not cleared first. */
async function readBytes(path) {
  const file = await open(path);
  await file.read(Buffer.allocUnsafeSlow((await file.stat()).size));
  await file.close();
}

describe('a .npy file of float32', () => {
  const folder = useFolder();

  it('beside its bytes alone', async () => {
    const path = folder.path('rows.npy');
    const numbers = new Float32Array(ROWS * COLUMNS).map((_, at) => at % 1001);
    writeFileSync(path, new Uint8Array(dump(numbers, [ROWS, COLUMNS])));
    const times = { 'bytes alone': [], 'checked rows': [] };
    for (let run = 0; run < RUNS; run++) {
      times['bytes alone'].push((await clocked(() => readBytes(path))).ms);
      const { ms, data } = await clocked(async () => (await openDataFile(path, {})).load());
      times['checked rows'].push(ms);
      expect([data.constructor, data.at(-1)]).to.deep.equal([Float32Array, numbers.at(-1)]);
    }
    for (const [on, all] of Object.entries(times)) {
      record({ work: `open ${ROWS} × ${COLUMNS}`, on, ms: median(all) });
    }
  });
});
