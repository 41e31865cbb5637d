import { expect } from 'chai';
import { FAST, isFloat64, onEach } from '../../support/backends.js';
import { blobs, quiet } from '../../support/data.js';
import { expectClose, expectInputError, expectRejection, rejection } from '../../support/expect.js';
import { MODELS } from '../../support/models.js';

const { data, centers } = blobs({ rows: 300, columns: 3, groups: 3, gap: 2 });
const other = blobs({ rows: 411, columns: 3, groups: 3, seed: 2 }).data;

for (const { Model, sized, started, points, rises } of MODELS) {
  onEach(
    `${Model.name}, like every model,`,
    (backend) => {
      const make = (options) => new Model({ backend, ...sized(centers), ...options });
      const held = () => backend.gpu?.pool.heldFloats ?? 0;
      afterEach(() => expect(held(), 'floats left on the device').to.equal(0));

      it('gives the same bits for the same seed', async () => {
        const [first, second] = [await make().fit(data), await make().fit(data)];
        expect(JSON.stringify(first)).to.equal(JSON.stringify(second));
      });

      for (const far of [1e10, 1e20])
        it(`keeps two groups apart beside an outlier at ${far}`, async () => {
          const rows = [0, 1, 2, 10, 11, 12, far];
          const model = await make(started([[0], [12], [far]])).fit(rows, quiet);
          expectClose(
            model[points].flat().toSorted((a, b) => a - b),
            [1, 11, far],
            0.1,
          );
          expect(new Set(await model.predict(rows)).size).to.equal(3);
        });

      it('tells timestamps apart where most are equal and one is 0', async () => {
        // Nanoseconds, about as far from any float32 as they can be.
        const time = Math.fround(1.7e18) + 6e10;
        const rows = [time, time, time, time, time, time + 512, time + 512, 0];
        const model = await make(started([[time], [time + 512], [0]])).fit(rows, quiet);
        expect(new Set(await model.predict(rows)).size).to.equal(3);
      });

      it('treats whole weights as copies of rows', async () => {
        const sampleWeight = data.map((_, i) => i % 4);
        const copies = data.flatMap((row, i) => Array(sampleWeight[i]).fill(row));
        const options = { ...started(centers), maxIter: 4, tol: 0 };
        const weighted = await make(options).fit(data, { sampleWeight });
        expectClose(
          weighted[points],
          (await make(options).fit(copies))[points],
          isFloat64(backend) ? 1e-10 : 1e-4,
        );
      });

      it('awaits onProgress after each iteration, with an objective that improves', async () => {
        const seen = [];
        const model = await make({ maxIter: 4, tol: 0 }).fit(data, {
          async onProgress({ parameters, ...progress }) {
            await new Promise((resolve) => setTimeout(resolve, 2));
            seen.push({ ...progress, parameters: await parameters() });
          },
        });
        expect(seen.map(({ iteration, maxIter }) => `${iteration}/${maxIter}`).join()).to.equal(
          '1/4,2/4,3/4,4/4',
        );
        expect(seen[3].objective > seen[0].objective).to.equal(Boolean(rises));
        expect(seen[3].parameters).to.have.any.keys(points, 'points');
        expect([model.nIter, model.converged, model.warnings]).to.deep.equal([4, false, []]);
      });

      it("stops at a timer's abort, and stays as it was", async () => {
        const model = Model.load(JSON.stringify(await make().fit(data)), { backend });
        const endless = Model.load(
          { ...model.toJSON(), options: { ...model.toJSON().options, maxIter: 1e9, tol: 0 } },
          { backend },
        );
        const before = JSON.stringify(endless);
        const error = await rejection(endless.fit(other, { signal: AbortSignal.timeout(30) }));
        expect(error.name).to.equal('TimeoutError');
        expect(JSON.stringify(endless)).to.equal(before);
      });

      it('stays as it was when a callback throws, and can fit again', async () => {
        const model = await make().fit(data);
        const [before, thrown] = [JSON.stringify(model), new Error('mine')];
        const onProgress = () => Promise.reject(thrown);
        expect(await rejection(model.fit(other, { onProgress }))).to.equal(thrown);
        expect(JSON.stringify(model)).to.equal(before);
        expect(JSON.stringify(await model.fit(other))).to.not.equal(before);
      });

      it('is not disturbed by simultaneous fits', async () => {
        const fit = async (rows) => JSON.stringify(await make().fit(rows, quiet));
        const alone = [await fit(data), await fit(other)];
        expect(await Promise.all([data, other, data, other].map(fit))).to.deep.equal([
          ...alone,
          ...alone,
        ]);
      });

      it('predicts the same after saving and loading', async () => {
        const model = make();
        const labels = await model.fitPredict(data);
        const text = JSON.stringify(model);
        expect(labels).to.have.length(data.length);
        for (const saved of [text, JSON.parse(text)]) {
          const loaded = Model.load(saved, { backend });
          expect(await loaded.predict(other)).to.deep.equal(await model.predict(other));
          expect(JSON.stringify(loaded)).to.equal(text);
        }
      });
    },
    FAST,
  );

  describe(`${Model.name}, like every model,`, () => {
    const make = (options) => new Model({ ...sized(centers), ...options });

    it('warns when it does not converge', async () => {
      const warnings = [];
      const model = await make({ maxIter: 1, tol: 1e-30 }).fit(data, {
        onWarning: (warning) => warnings.push(warning),
      });
      expect(warnings.map(({ code }) => code)).to.include('not-converged');
      expect(model.warnings).to.deep.equal(warnings);
    });

    it('names the nearest option to an unknown one, and what a wrong one must be', async () => {
      expectInputError(() => make({ max_iter: 3 }), /max_iter.*Did you mean maxIter/);
      expectInputError(() => make({ tol: -1 }), /tol must be a number of at least 0, but it is -1/);
      expectInputError(() => make({ maxIter: '5' }), /maxIter must be a whole number.*string "5"/);
      expectInputError(() => make({ backend: 'cuda' }), /backend must be one of 'auto', 'webgpu'/);
      expectInputError(() => new Model(3), /expected options/);
      await expectRejection(
        make().fit(data, { sample_weight: [] }),
        'InputError',
        /Did you mean sampleWeight/,
      );
    });

    it('saves its own parameters, whatever becomes of the arrays that it handed out', async () => {
      const model = await make().fit(data);
      const before = JSON.stringify(model);
      model[points].reverse();
      expect(JSON.stringify(model)).to.equal(before);
    });

    it('must be fitted first', async () => {
      await expectRejection(make().predict(data), 'NotFittedError', /fit\(data\)/);
      expect(() => make()[points])
        .to.throw()
        .with.property('name', 'NotFittedError');
    });

    it('refuses a second fit while one runs', async () => {
      const model = make();
      const first = model.fit(data);
      await expectRejection(model.fit(other), 'InputError', /already being fitted/);
      expect((await first)[points]).to.deep.equal((await make().fit(data))[points]);
    });

    it('explains a wrong number of columns', async () => {
      const model = await make().fit(data);
      await expectRejection(model.predict([[1, 2]]), 'InputError', /3 columns, but the data has 2/);
      await expectRejection(model.predict([1, 2, 3]), 'InputError', /\[\[1, 2, 3\]\]/);
    });

    it('refuses a saved model that is cut short, edited, newer, or of another kind', async () => {
      const saved = (await make().fit(data)).toJSON();
      const load = (json) => () => Model.load(json);
      const edited = {
        ...saved.parameters,
        [points]: [
          [0, 0, 0],
          [0, 0, null],
          [0, 0, 0],
        ],
      };
      expectInputError(load(JSON.stringify(saved).slice(0, -9)), /cannot read/);
      expectInputError(load({ ...saved, parameters: edited }), /\[1\]\[2\] is null/);
      expectInputError(load({ ...saved, version: 2 }), /newer gpu-em/);
      expectInputError(load({ ...saved, algorithm: 'Other' }), /Other\.load/);
      expectInputError(load(null), /cannot read/);
    });
  });
}
