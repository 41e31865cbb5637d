import { expect } from 'chai';
import { Task } from '../../../src/core/task.js';
import { frameOfRows } from '../../../src/data/frame.js';
import { summarize } from '../../../src/data/table.js';
import { uploadRows } from '../../../src/gpu/runtime/device-rows.js';
import { Store } from '../../../src/gpu/runtime/store.js';
import { GPUS, onEach, withTile } from '../../support/backends.js';
import { flatBlobs } from '../../support/data.js';

const COLUMNS = 7;
const ROWS = 300_001;

/** The bytes that end up on the device, and how many kernels put them there. */
async function uploaded(backend, values, frame) {
  const { gpu } = withTile(backend, { floats: 2 ** 22, work: 2 ** 30 });
  const store = new Store(gpu, new Task());
  const rows = await uploadRows(store, { rows: ROWS, columns: COLUMNS, values }, frame);
  const [floats] = await gpu.use(() => gpu.turn((commands) => commands.read(rows.tiles[0])));
  store.release();
  expect(gpu.pool.heldFloats).to.equal(0);
  return { floats, kernels: gpu.programs.size };
}

onEach(
  'uploading many float32 rows',
  (backend) => {
    const { data } = flatBlobs({ rows: ROWS, columns: COLUMNS, groups: 3 }).data;
    const values = data.map(
      (value, at) => [value, 50_000 + value, 1e-6 * value, 0.1][(at % 7) % 4],
    );
    let frame;

    before(async () => {
      frame = frameOfRows(
        await summarize({ rows: ROWS, columns: COLUMNS, values }, undefined, new Task()),
      );
    });

    it('converts them on the device to what the host would have sent', async () => {
      const withOutliers = values.slice();
      withOutliers.set([3e38, -3e38, 3e38], 70);
      const onDevice = await uploaded(backend, withOutliers, frame);
      const onHost = await uploaded(backend, new Float64Array(withOutliers), frame);
      expect([onDevice.kernels, onHost.kernels]).to.deep.equal([1, 0]);
      expect(onDevice.floats.findIndex((value, at) => value !== onHost.floats[at])).to.equal(-1);
    });

    it('leaves it to the host where float32 cannot hold the frame', async () => {
      const between = { ...frame, origin: frame.origin.map((value) => value + 1e-9) };
      const tiny = { ...frame, unit: frame.unit.map(() => 2 ** -200) };
      for (const other of [between, tiny]) {
        expect((await uploaded(backend, values, other)).kernels).to.equal(0);
      }
    });
  },
  GPUS,
);
