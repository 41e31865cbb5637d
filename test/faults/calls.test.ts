import { expect } from 'chai';
import { WordAligner } from '../../src/index.js';
import { FAST, onEach } from '../support/backends.js';
import { blobs, quiet } from '../support/data.js';
import { MODELS } from '../support/models.js';

const { data, centers } = blobs({ rows: 60, columns: 2, groups: 3 });
const PAIRS = ['a b|x y', 'a|x', 'b c|y z'].map((line) =>
  line.split('|').map((side) => side.split(' ')),
);

/** A signal that is aborted from the time that it is asked for the `n`th time. */
function abortingAt(n) {
  const controller = new AbortController();
  let asked = 0;
  return Object.defineProperty(controller.signal, 'aborted', {
    get() {
      if (asked++ === n) controller.abort();
      return Reflect.get(AbortSignal.prototype, 'aborted', this);
    },
  });
}

onEach(
  'calls',
  (backend) => {
    const few = { maxIter: 2, tol: 0, backend };
    const jobs = [
      ...MODELS.map(({ Model, sized }) => [() => new Model({ ...sized(centers), ...few }), data]),
      [() => new WordAligner({ maxIter: 2, backend }), PAIRS],
    ];

    for (const [make, input] of jobs) {
      it(`${make().constructor.name} can be aborted wherever it looks at its signal`, async () => {
        const model = make();
        const fitAbortingAt = (n) =>
          model.fit(input, { ...quiet, signal: abortingAt(n) }).catch(({ name }) => name);
        let n = 0;
        for (; (await fitAbortingAt(n)) === 'AbortError'; n++) {
          expect(() => model.nIter).to.throw(/not fitted/);
          expect(backend.gpu?.pool.heldFloats ?? 0).to.equal(0);
        }
        expect(n).to.be.above(2);
        expect(model.nIter).to.equal(2);
      });
    }

    it('twenty fits and predictions at once give what each gives alone', async () => {
      const calls = Array.from({ length: 20 }, (_, i) => async () => {
        const [make] = jobs[i % MODELS.length];
        const model = await make().fit(data.slice(i), quiet);
        return [JSON.stringify(model), await model.predict(data.slice(0, 5 + i))];
      });
      const alone = [];
      for (const call of calls) alone.push(await call());
      expect(await Promise.all(calls.map((call) => call()))).to.deep.equal(alone);
    });
  },
  FAST.filter((title) => !title.includes(' ')),
);
