// One thread for each row, and little arithmetic, so that the time is that of the reads.
import { readFileSync } from 'node:fs';
import { kernelSource } from '../scripts/kernel-source.js';
import { namedBackend } from '../src/backends/choice.js';
import { Task } from '../src/core/task.js';
import { reshape } from '../src/gpu/runtime/extents.js';
import { withStore } from '../src/gpu/runtime/store.js';
import { expectClose } from '../test/support/expect.js';
import { GPUS, record } from './harness.js';
import { blobs, count } from './support/jobs.js';
import { paceOf, SMOKE } from './support/settings.js';
import { clocked, measure } from './support/timing.js';

const ROWS = SMOKE ? 1024 : 2 ** 20;

/** Launches to a round trip, which alone costs more than one of them. */
const LAUNCHES = SMOKE ? 2 : 100;

function transposed({ rows, columns, values }) {
  const result = new Float32Array(values.length);
  for (let row = 0; row < rows; row++) {
    for (let d = 0; d < columns; d++) result[d * rows + row] = values[row * columns + d];
  }
  return result;
}

function timeLayout(device, layout, data, pace) {
  const { rows, columns } = data;
  const kernel = kernelSource(readFileSync(`benchmarks/kernels/${layout}-norms.ts`, 'utf8'));
  return withStore(device, new Task(), async (store) => {
    const input = await (layout === 'coalesced'
      ? store.copy(transposed(data), [columns, rows])
      : store.copy(data.values, [rows, columns]));
    const output = await store.allocate([rows]);
    const launchAll = async (gpu) => {
      for (let i = 0; i < LAUNCHES; i++) gpu.launchInto(output, kernel, { columns }, input);
      return { head: (await gpu.read(reshape(output, [256])))[0] };
    };
    const { ms, head } = await measure(() => clocked(() => device.turn(launchAll)), pace);
    return { ms: ms / LAUNCHES, head };
  });
}

for (const entry of GPUS.slice(0, 1)) {
  describe('a coalesced layout beside a strided one', () => {
    for (const [i, columns] of [4, 8, 16, 32].entries()) {
      it(`${columns} columns`, async () => {
        const { gpu: device } = await namedBackend(entry);
        const data = blobs(ROWS, columns, 1);
        const work = `squared norms, ${count(ROWS)} × ${columns}, on ${entry.name}`;
        const heads = [];
        for (const layout of ['coalesced', 'strided']) {
          const { ms, head } = await timeLayout(device, layout, data, paceOf(i));
          const note = `${Math.round(data.values.byteLength / ms / 1e6)} GB/s`;
          record({ work, on: layout, ms, note, experiment: 'layout', x: columns });
          heads.push(head);
        }
        expectClose(heads[0], heads[1], 1e-5);
      });
    }
  });
}
