import { fuzzyPass, membershipPass } from '../../../src/algorithms/fuzzy-c-means/passes.js';
import { lloydPass } from '../../../src/algorithms/k-means/pass.js';
import { shiftPass } from '../../../src/algorithms/mean-shift/pass.js';
import {
  centersOf,
  launchBest,
  launchDistances,
  launchNearest,
} from '../../../src/algorithms/shared/distances.js';
import * as reference from '../../../src/cpu/reference/centers.js';
import { assignRows } from '../../../src/kernels/portable/centers/compiled.js';
import { KERNEL_FORMS, onEach } from '../../support/backends.js';
import { expectClose } from '../../support/expect.js';
import { grid, onTile, problem, SHAPES } from '../../support/tile.js';

onEach(
  'centre kernels',
  (backend) => {
    for (const shape of SHAPES) {
      it(`distanceMatrix, ${shape.join(' × ')}`, async () => {
        const { table, centers, columns, count } = await problem(shape);
        const job = centersOf(centers, columns);
        const distances = await onTile(backend, table, (tile) =>
          tile.readFours(launchDistances(tile, job).matrix, count),
        );
        expectClose(distances, reference.distances(table, job), 1e-5);
      });

      it(`membershipTotals and membershipMatrix, ${shape.join(' × ')}`, async () => {
        const { table, centers, columns } = await problem(shape);
        const job = { ...centersOf(centers, columns), fuzziness: 1.7 };
        const [shares, sums] = await onTile(backend, table, async (tile) => [
          await membershipPass.gpu(tile, job),
          await fuzzyPass.gpu(tile, job),
        ]);
        expectClose(shares, reference.memberships(table, job), 1e-5);
        expectClose(
          Object.values(sums),
          Object.values(reference.fuzzyStatistics(table, job)),
          1e-4,
        );
      });

      for (const [kernel, more] of Object.entries({ shiftPoints: 0, kernelWeights: 12 })) {
        it(`${kernel}, ${shape[0]} × ${shape[1] + more} × ${shape[2]}`, async () => {
          const { table, centers, columns } = await problem([shape[0], shape[1] + more, shape[2]]);
          for (const flat of [true, false]) {
            const job = {
              ...centersOf(centers, columns),
              bandwidth: 1.1 * Math.sqrt(columns),
              flat,
            };
            const sums = await onTile(backend, table, (tile) => shiftPass.gpu(tile, job));
            expectClose(Object.values(sums), Object.values(reference.shiftSums(table, job)), 1e-4);
          }
        });
      }

      it(`nearest centres and their sums, ${shape.join(' × ')}`, async () => {
        const { table, centers, columns } = await problem(shape);
        const job = centersOf(centers, columns);
        const [pairs, sums] = await onTile(backend, table, async (tile) => [
          await tile.readColumns(launchNearest(tile, job).matrix, 0, 2),
          await lloydPass.gpu(tile, job),
        ]);
        expectClose(pairs, reference.nearestPairs(table, job), 1e-5);
        expectClose(
          Object.values(sums),
          Object.values(reference.lloydStatistics(table, job)),
          1e-4,
        );
      });

      it(`assignRows, ${shape.join(' × ')}`, async () => {
        const { table, centers, rows, columns, count, weights } = await problem(shape);
        const job = centersOf(centers, columns);
        const shares = await onTile(backend, table, (tile) => {
          const { matrix } = launchDistances(tile, job);
          const nearest = launchBest(tile, matrix, count, -1);
          return tile.readColumns(
            tile.gpu.launch(assignRows, tile.shapeFor(count), {}, nearest),
            0,
            count,
          );
        });
        const labels = reference.nearestLabels(table, job);
        expectClose(
          shares,
          grid(rows, count, (i, k) => (labels[i] === k ? weights[i] : 0)),
          1e-6,
        );
      });
    }
  },
  KERNEL_FORMS,
);
