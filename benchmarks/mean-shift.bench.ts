import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { MeanShift } from 'gpu-em';
import { flatBlobs } from '../test/support/data.js';
import { expectClose } from '../test/support/expect.js';
import { GPUS, median, record, timeIterations } from './harness.js';

describe('mean shift', () => {
  it('of 5,120 points', async () => {
    const { data } = flatBlobs({ rows: 5120, columns: 2, groups: 5 });
    const model = (backend, maxIter) => new MeanShift({ backend, bandwidth: 1, maxIter, tol: 0 });
    const exact = await timeIterations(model('cpu', 2), data);
    record({
      work: 'mean shift of 5,120 points, an iteration',
      on: 'cpu',
      ms: Math.round(exact.milliseconds),
    });
    for (const backend of GPUS) {
      const times = [];
      for (let run = 0; run < (backend.name === 'webgpu' ? 40 : 2); run++) {
        const started = performance.now();
        const { objectives } = await timeIterations(model(backend, 100), data);
        times.push(performance.now() - started);
        expectClose(objectives.slice(0, 2), exact.objectives, 1e-4);
      }
      record({
        work: 'mean shift of 5,120 points, a fit of 100 iterations',
        on: backend.name,
        ms: Math.round(median(times.slice(1))),
      });
    }
  });

  for (const backend of GPUS.slice(0, 1)) {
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
