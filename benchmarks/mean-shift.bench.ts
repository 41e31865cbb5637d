import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { MeanShift } from 'gpu-em';
import { expectClose } from '../test/support/expect.js';
import { GPUS, record } from './harness.js';
import { compare } from './support/compare.js';
import { jobOf, points } from './support/jobs.js';
import { timeOurs } from './support/ours.js';
import { paceOf, SMOKE, scaled } from './support/settings.js';

/** The CPU's time grows with N², and past this it is no longer quick. */
const MOST_ON_CPU = 2560;

describe('mean shift', () => {
  for (const [i, rows] of [640, 1280, 2560, 5120, 10_240, 25_600, 51_200, 102_400]
    .map(scaled)
    .entries()) {
    const contenders = [...GPUS.slice(0, 1), ...(rows <= MOST_ON_CPU ? [{ name: 'cpu' }] : [])];
    if (contenders.length === 0) continue;
    it(`of ${rows} points`, async () => {
      const job = jobOf('meanShift', points(rows), 2);
      const results = [];
      for (const backend of contenders) {
        const pace = paceOf(i);
        results.push({ on: backend.name, ...(await timeOurs(job, { backend }, pace)) });
      }
      compare(job, results, { experiment: 'mean shift', x: rows });
    });
  }

  for (const backend of GPUS.slice(0, SMOKE ? 0 : 1)) {
    it("of a photograph's pixels", async () => {
      const { data, channels } = decode(readFileSync('samples/coffee.png'));
      const [started, before] = [performance.now(), process.memoryUsage.rss()];
      let peak = before;
      const onProgress = () => (peak = Math.max(peak, process.memoryUsage.rss()));
      const model = await new MeanShift({ backend }).fit(
        { data, columns: channels },
        { onProgress },
      );
      const ms = Math.round(performance.now() - started);
      const exact = new MeanShift({
        backend: 'cpu',
        bandwidth: model.bandwidth,
        seeds: model.centers.slice(0, 1),
        maxIter: 1,
        tol: 0,
      });
      expectClose(
        (await exact.fit({ data, columns: channels })).centers,
        model.centers[0],
        1e-3,
        10,
      );
      const note = `${model.nIter} iterations, ${model.centers.length} modes, memory up ${Math.round((peak - before) / 1e6)} MB`;
      record({ work: 'mean shift of 240,000 pixels, the whole fit', on: backend.name, ms, note });
    });
  }
});
