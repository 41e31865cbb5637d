import {
  centersOf,
  launchBest,
  launchDistances,
} from '../../../src/algorithms/shared/distances.js';
import * as reference from '../../../src/cpu/reference/centers.js';
import { assignRows } from '../../../src/kernels/portable/centers/compiled.js';
import { GPUS, onEach } from '../../support/backends.js';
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
  GPUS,
);
