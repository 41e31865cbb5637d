// On real tables, the best BIC among the fourteen models should mostly be as low as Mclust's, or lower.
import { record } from './harness.js';
import { mclust, realTables } from './peers/processes.js';
import { searchFamily, winnerOf } from './support/family.js';
import { SMOKE } from './support/settings.js';

describe('the family of mixtures on real tables', () => {
  it('the best BIC, beside that of Mclust', async () => {
    const tables = Object.entries(realTables()).slice(0, SMOKE ? 1 : undefined);
    if (tables.length === 0) record({ work: 'real tables', on: 'mclust', note: 'missing: R' });
    for (const [name, rows] of tables) {
      const columns = rows[0].length;
      const work = `${name}, ${rows.length} × ${columns}`;
      const job = { work, rows: rows.length, columns, values: Float64Array.from(rows.flat()) };
      record({ work, on: 'cpu', note: winnerOf(await searchFamily(job, 'cpu')) });
      const [{ on, note, ...theirs }] = mclust([job])(job);
      record({ work, on, note: note ?? winnerOf(theirs) });
    }
  });
});
