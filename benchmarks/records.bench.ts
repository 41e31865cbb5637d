// Reading records should take no longer than JSON.parse needed to make them.
import { expect } from 'chai';
import { Random } from '../src/core/random.js';
import { upload } from '../src/index.js';
import { median, record } from './harness.js';
import { SMOKE } from './support/settings.js';
import { clocked } from './support/timing.js';

const ROWS = SMOKE ? 1000 : 1_000_000;
const KEYS = 'abcdefghij'.split('');
const RUNS = 3;

describe('records of ten keys', () => {
  it('beside JSON.parse', async () => {
    const random = new Random(0);
    // Short keys and short numbers are the quickest to parse.
    const cell = (key) => `"${key}":${Math.round(1e4 * random.uniform()) / 100}`;
    const text = `[${Array.from({ length: ROWS }, () => `{${KEYS.map(cell).join()}}`).join()}]`;
    const times = { 'JSON.parse': [], upload: [], 'upload with columns': [] };
    for (let run = 0; run < RUNS; run++) {
      const { ms, records } = await clocked(async () => ({ records: JSON.parse(text) }));
      times['JSON.parse'].push(ms);
      for (const [on, columns] of Object.entries({
        upload: undefined,
        'upload with columns': KEYS,
      })) {
        const read = await clocked(async () => ({
          data: await upload(records, { backend: 'cpu', columns }),
        }));
        times[on].push(read.ms);
        expect([read.data.rows, read.data.columnNames]).to.deep.equal([ROWS, KEYS]);
        read.data.dispose();
      }
    }
    for (const [on, all] of Object.entries(times))
      record({ work: `read ${ROWS} records`, on, ms: median(all) });
  });
});
