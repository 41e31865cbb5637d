import { expect } from 'chai';
import { rankColumns } from '../../../src/algorithms/fuzzy-c-means/medians.js';
import { Random } from '../../../src/core/random.js';
import { Task } from '../../../src/core/task.js';

it('ranks a column that is too long to sort at once', async () => {
  const random = new Random(1);
  const values = Float64Array.from({ length: 140_001 }, () => Math.floor(1e5 * random.normal()));
  const table = { rows: values.length, columns: 1, values };
  const [{ levels, ranks }] = await rankColumns({ table, task: new Task() });
  expect(levels).to.deep.equal(Float64Array.from(new Set(values)).sort());
  expect(values.every((value, i) => levels[ranks[i]] === value)).to.equal(true);
});
