import { expect } from 'chai';
import { Random } from '../../../src/core/random.js';
import { MeanShift } from '../../../src/index.js';
import { onEach } from '../../support/backends.js';
import { blobs, quiet } from '../../support/data.js';
import { expectInputError } from '../../support/expect.js';

function drawn(length, rowOf, seed = 1) {
  const random = new Random(seed);
  return Array.from({ length }, (_, i) => rowOf(i, random));
}

function moon(i, random) {
  const [angle, side] = [Math.PI * random.uniform(), i % 2 ? 1 : -1];
  return [side * (Math.cos(angle) - 0.5), side * (Math.sin(angle) - 0.25)].map(
    (x) => x + 0.07 * random.normal(),
  );
}

function unequalBlob(i, random) {
  const [x, spread] = i % 4 ? [0, 2] : [5, 0.3];
  return [x + spread * random.normal(), spread * random.normal()];
}

const agreement = (a, b) => a.filter((label, i) => label === b[i]).length / a.length;

onEach(
  "mean shift with predictBy: 'basin'",
  (backend) => {
    const fit = (options, rows, call) =>
      new MeanShift({ predictBy: 'basin', backend, ...options }).fit(rows, { ...quiet, ...call });
    const unequal = drawn(600, unequalBlob);

    for (const { title, rows, bandwidth } of [
      { title: 'moons', rows: drawn(600, moon), bandwidth: 0.25 },
      { title: 'unequal blobs', rows: unequal, bandwidth: 1 },
    ]) {
      it(`agrees with its labels on ${title}, after loading too`, async () => {
        const model = await fit({ bandwidth }, rows);
        const plain = await fit({ bandwidth, predictBy: 'nearest' }, rows);
        expect(model.labels).to.deep.equal(plain.labels);
        expect(agreement(await plain.predict(rows), plain.labels)).to.be.below(0.99);
        expect(await model.predict(rows)).to.deep.equal(model.labels);
        const loaded = MeanShift.load(JSON.stringify(model), { backend });
        expect(await loaded.predict(() => [rows])).to.deep.equal(model.labels);
      });
    }

    it('respects clusterAll, and keeps no row of weight 0', async () => {
      const sampleWeight = unequal.map((_, i) => i % 3);
      for (const clusterAll of [true, false]) {
        const model = await fit({ bandwidth: 1, clusterAll }, unequal, { sampleWeight });
        expect(model.labels.includes(-1)).to.equal(!clusterAll);
        expect(await model.predict(unequal)).to.deep.equal(model.labels);
        const absent = unequal.filter((_, i) => sampleWeight[i] === 0).map(String);
        expect(
          model.toJSON().parameters.basinRows.filter((row) => absent.includes(String(row))),
        ).to.deep.equal([]);
      }
    });
  },
  ['cpu', 'webgpu'],
);

describe("mean shift's kept rows", () => {
  it('are few of 50,000', async () => {
    // Rounded rows share their climbs, which keeps this quick.
    const rows = drawn(50_000, unequalBlob).map((row) => row.map(Math.round));
    const model = await new MeanShift({ predictBy: 'basin', bandwidth: 1, tol: 0.05 }).fit(rows);
    expect(agreement(await model.predict(rows), model.labels)).to.be.at.least(0.99);
    expect(model.toJSON().parameters.basinRows).to.have.length.within(1, 200);
  });

  it('leave no trace in a model that does not use them', async () => {
    const model = await new MeanShift({ predictBy: 'nearest' }).fit([0, 1, 10, 11]);
    expect(JSON.stringify(model)).to.not.match(/predictBy|basin/);
  });

  it('are checked by load', async () => {
    const saved = (await new MeanShift({ predictBy: 'basin' }).fit([0, 1, 10, 11])).toJSON();
    Object.assign(saved.parameters, { basinRows: [[3]], basinLabels: [7] });
    expectInputError(() => MeanShift.load(saved), /basinLabels\[0\] is 7/);
  });
});

onEach(
  'bin seeding in 128 columns',
  (backend) => {
    const { data } = blobs({ rows: 90, columns: 128, groups: 3, gap: 8 });
    const unit = data.map((row) => row.map((x) => x / Math.hypot(...row)));
    // The middle of this group's cell is within reach, so some seed survives.
    const oneAtZero = unit.map((row, i) => (i % 3 ? row : row.map((x, d) => x - unit[0][d] + 0.6)));

    for (const kernel of ['flat', 'gaussian']) {
      it(`finds every group with the ${kernel} kernel`, async () => {
        for (const rows of [unit, oneAtZero]) {
          const options = {
            kernel,
            bandwidth: kernel === 'flat' ? 0.6 : 0.3,
            binSeeding: true,
            backend,
          };
          const { labels, centers } = await new MeanShift(options).fit(rows);
          expect(centers).to.have.length(3);
          expect(new Set(labels).size).to.equal(3);
          expect([...labels]).to.deep.equal(rows.map((_, i) => labels[i % 3]));
        }
      });
    }
  },
  ['cpu', 'webgpu'],
);
