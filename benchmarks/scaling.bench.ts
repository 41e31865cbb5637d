// An iteration of a diagonal mixture against the rows N, the components M and the columns D.
import { GPUS, record } from './harness.js';
import { blobs, jobOf } from './support/jobs.js';
import { timeOurs } from './support/ours.js';
import { timeReference } from './support/reference.js';
import { paceOf, SMOKE, scaled } from './support/settings.js';

const backend = GPUS[0] ?? { name: 'cpu' };
const ITERATIONS = GPUS.length > 0 && !SMOKE ? 20 : 3;
const ROWS = scaled(230_400);
const SIDES = [2, 4, 8, 16, 32, 64, 128];

/** The most N·M·D at which the reference takes a few seconds. */
const QUICK_FOR_REFERENCE = 3.2e7;

/** For each row, component and column: subtract, scale, square and add, then two multiply-adds. */
const FLOPS = 8;

const POINTS = [
  ...[1024, 4096, 16_384, 65_536, 230_400, 1_000_000]
    .map((rows) => Math.max(scaled(rows), 64))
    .map((rows) => ({ axis: 'N', x: rows, shape: [rows, 32, 32] })),
  ...SIDES.map((groups) => ({ axis: 'M', x: groups, shape: [ROWS, 32, groups] })),
  ...SIDES.map((columns) => ({ axis: 'D', x: columns, shape: [ROWS, columns, 32] })),
];

describe('scaling', () => {
  for (const [i, { axis, x, shape }] of POINTS.entries()) {
    it(`${axis} = ${x}`, async () => {
      const job = jobOf('diag', blobs(...shape), ITERATIONS);
      const size = shape[0] * shape[1] * shape[2];
      const keep = ({ on, ms }) => {
        const gflops = Number(((FLOPS * size) / ms / 1e6).toPrecision(3));
        record({ work: job.work, on, ms, gflops, experiment: axis, x });
      };
      // The reference leaves the GPU at rest, so the point after it needs the whole warm-up.
      const before = POINTS[i - 1]?.shape.reduce((a, b) => a * b) ?? 0;
      const pace = paceOf(before <= QUICK_FOR_REFERENCE ? 0 : i);
      keep({ on: backend.name, ...(await timeOurs(job, { backend }, pace)) });
      if (size <= QUICK_FOR_REFERENCE) keep(await timeReference(job, [backend]));
    });
  }
});
