// From the sources, since the package offers no way to choose a tile.
import { namedBackend } from '../src/backends/choice.js';
import { GpuBackend } from '../src/backends/gpu-backend.js';
import { Device } from '../src/gpu/runtime/device.js';
import { GaussianMixture, upload } from '../src/index.js';
import { mixtureStart } from '../test/support/data.js';
import { GPUS, record } from './harness.js';
import { expectAgreement } from './support/compare.js';
import { blobs, jobOf } from './support/jobs.js';
import { dataOf, fitByIteration } from './support/ours.js';
import { paceOf, SMOKE, scaled } from './support/settings.js';
import { measure } from './support/timing.js';

const COLUMNS = 32;

for (const entry of GPUS.slice(0, 1)) {
  describe('tile size', () => {
    it('from the largest down', async () => {
      const job = jobOf('diag', blobs(scaled(2 ** 20), COLUMNS, 32), SMOKE ? 2 : 10);
      const options = { ...mixtureStart(job.start, 'diag'), maxIter: job.iterations, tol: 0 };
      const { driver } = (await namedBackend(entry)).gpu;
      const sizes = [20, 19, 18, 17, 16, 14]
        .map((power) => 2 ** (SMOKE ? power - 6 : power))
        .filter((rows) => rows * COLUMNS <= driver.tile.floats);
      let first;
      for (const [i, rows] of sizes.entries()) {
        const tile = { ...driver.tile, floats: rows * COLUMNS };
        const backend = new GpuBackend(new Device(entry.name, driver, tile));
        const data = await upload(dataOf(job), { backend });
        const fit = () => fitByIteration(new GaussianMixture(options), data);
        const result = await measure(fit, paceOf(i)).finally(() => data.dispose());
        const work = `${job.work}, in tiles of ${rows} rows`;
        record({ work, on: entry.name, ms: result.ms, experiment: 'tile size', x: rows });
        first ??= result;
        expectAgreement(result, first);
      }
    });
  });
}
