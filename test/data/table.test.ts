import { expect } from 'chai';
import { Matrix, WrapperMatrix1D } from 'ml-matrix';
import { Task } from '../../src/core/task.js';
import { readGrid } from '../../src/data/grid.js';
import { summarize } from '../../src/data/table.js';
import { expectClose, expectRejection } from '../support/expect.js';

const read = async (data, weights) =>
  summarize(await readGrid(data, new Task()), weights, new Task());
const rows = [
  [1, 2, 3],
  [4, 5, 6],
];

describe('reading data', () => {
  const forms = {
    'nested arrays': rows,
    'typed rows': rows.map((row) => Int16Array.from(row)),
    'a Matrix': new Matrix(rows),
    'a wrapped matrix': new WrapperMatrix1D(rows.flat(), { rows: 2 }),
    'flat bytes': { data: Uint8Array.from(rows.flat()), columns: 3 },
    'flat BigInts': { data: BigInt64Array.from(rows.flat(), BigInt), columns: 3 },
    'a flat plain array': { data: rows.flat(), columns: 3 },
    'a tensor': { data: Float32Array.from(rows.flat()), dims: [2, 3] },
    ImageData: { data: Uint8ClampedArray.of(1, 2, 3, 255, 4, 5, 6, 0), width: 1, height: 2 },
  };
  for (const [name, data] of Object.entries(forms)) {
    it(`takes ${name}`, async () => {
      const { values, columns } = await read(data);
      expect([[...values], columns]).to.deep.equal([rows.flat(), 3]);
    });
  }

  it('takes a flat list as one column, with all the digits of 32-bit integers', async () => {
    const { values, columns } = await read(Int32Array.of(2 ** 30 + 1, 5));
    expect([[...values], columns]).to.deep.equal([[2 ** 30 + 1, 5], 1]);
  });

  it('keeps the digits of a variance at a large offset', async () => {
    const { mean, variance } = await read([1e15, 1e15 + 4], [3, 1]);
    expectClose([mean, variance], [1e15 + 1, 3], 1e-16);
  });

  it('summarises rows without weights as it does with weights of 1, up to the largest values', async () => {
    const values = Array.from({ length: 3000 }, (_, i) => [
      Math.sin(i),
      1e100 * Math.cos(i),
      i,
      7,
      1 / (i + 1),
    ]);
    expect(await read(values)).to.deep.equal(
      await read(
        values,
        values.map(() => 1),
      ),
    );
  });

  const refused: [unknown, RegExp][] = [
    [
      [
        [1, 2],
        [3, NaN],
      ],
      /NaN at row 1, column 1/,
    ],
    [{ data: Float32Array.of(1, 2, Infinity, 4), columns: 2 }, /Infinity at row 1, column 0/],
    [[[1, null]], /null at row 0, column 1/],
    [[1, '2'], /string "2" at row 1, column 0/],
    [[[1, 1e101]], /Rescale/],
    [[9e99, 1.1e100], /at row 1, column 0.*Rescale/],
    [[[1, 2], [3]], /Row 1 .* has 1 value, but row 0 has 2/],
    [[[1, 2], 3], /Row 1 .* is 3/],
    [[], /empty/],
    [[[]], /empty/],
    [{ data: new Float32Array(5), columns: 2 }, /5 values.*divides/],
    [{ data: new Uint8Array(3), width: 1, height: 1 }, /RGBA/],
    [{ data: new Float32Array(8), dims: [2, 2, 2] }, /dims \[2, 2, 2\].* pool/],
    [{ data: new Float32Array(6), dims: [2, 2] }, /6 values and dims \[2, 2\]/],
    [{ data: new Uint16Array(4), dims: [2, 2], type: 'float16' }, /bits of float16.*float32/],
    [[Array(4097).fill(0)], /limit is 4096/],
    [Promise.resolve(rows), /awaited/],
    [undefined, /is undefined/],
  ];
  for (const [data, message] of refused) {
    it(`refuses data with ${message}`, () => expectRejection(read(data), 'InputError', message));
  }

  it('refuses bad weights', async () => {
    await expectRejection(read(rows, [1]), 'InputError', /sampleWeight has 1 value.*2 rows/);
    await expectRejection(read(rows, [1, -1]), 'InputError', /sampleWeight\[1\] is -1/);
    await expectRejection(read(rows, [NaN, 1]), 'InputError', /sampleWeight\[0\] is NaN/);
    await expectRejection(read(rows, [0, 0]), 'InputError', /Every sampleWeight is 0/);
  });
});
