import { expect } from 'chai';
import { Matrix } from 'ml-matrix';
import { launchBest } from '../../../src/algorithms/shared/distances.js';
import { sliceMatrix, sumRows } from '../../../src/kernels/portable/matrix/compiled.js';
import { GPUS, onEach } from '../../support/backends.js';
import { expectClose } from '../../support/expect.js';
import { grid, onTile, problem, SHAPES } from '../../support/tile.js';

onEach(
  'matrix kernels',
  (backend) => {
    it('stores floats without changing a bit', async () => {
      const values = Float32Array.from({ length: 999 }, (_, i) => (-1.17) ** (i - 500));
      const [copy] = await backend.gpu.use(() =>
        backend.gpu.turn((gpu) =>
          gpu.read(gpu.launch(sliceMatrix, [333, 3], {}, gpu.upload(values, [333, 3]), 0, 0)),
        ),
      );
      expect(copy).to.deep.equal(values);
    });

    for (const shape of SHAPES) {
      const [rows, columns] = shape;

      it(`sumRows, ${shape.join(' × ')}`, async () => {
        const { table, data } = await problem([rows, 4 * columns, 1]);
        const groups = Math.ceil(rows / 7);
        const [sums] = await onTile(backend, table, ({ gpu, data: matrix }) =>
          gpu.read(gpu.launch(sumRows, [groups, 4 * columns], { fanIn: 7 }, matrix, rows)),
        );
        const groupSums = (g) => new Matrix(data.slice(7 * g, 7 * g + 7)).sum('column');
        expectClose(sums, grid(groups, 1, groupSums), 1e-5);
      });

      it(`sliceMatrix, ${shape.join(' × ')}`, async () => {
        const { table, data } = await problem(shape);
        const [top, left] = [Math.floor(rows / 3), Math.floor(columns / 2)];
        const [slice] = await onTile(backend, table, ({ gpu, data: matrix }) =>
          gpu.read(gpu.launch(sliceMatrix, [rows - top, columns - left], {}, matrix, top, left)),
        );
        expectClose(
          slice,
          new Matrix(data).subMatrix(top, rows - 1, left, columns - 1).to1DArray(),
          1e-6,
        );
      });

      it(`bestColumn, ${shape.join(' × ')}`, async () => {
        const { table, data, weights } = await problem(shape);
        for (const sign of [1, -1]) {
          const best = await onTile(backend, table, (tile) => {
            const fours = tile.paddedRows / 4;
            const entry = (four, at) => data[4 * four + (at % 4)]?.[Math.floor(at / 4)] ?? 0;
            const values = Float32Array.from(grid(fours, 4 * columns, entry));
            const matrix = tile.gpu.upload(values, [fours, columns, 4]);
            return tile.readColumns(launchBest(tile, matrix, columns, sign), 0, 4);
          });
          const expected = data.map((row, i) => {
            const value = sign > 0 ? Math.max(...row) : Math.min(...row);
            return [row.indexOf(value), value, weights[i], weights[i] * value];
          });
          expectClose(best, expected, 1e-6);
        }
      });
    }
  },
  GPUS,
);
