import { expect } from 'chai';
import {
  estimateBandwidth,
  GaussianMixture,
  KMeans,
  selectMixture,
  upload,
} from '../../src/index.js';
import { CUSTOMERS, KEYS, ROWS, SHUFFLED } from '../support/customers.js';
import { quiet } from '../support/data.js';
import { expectInputError, expectRejection } from '../support/expect.js';
import { MODELS } from '../support/models.js';

const fit = (data, options) => new KMeans({ nClusters: 1, ...options }).fit(data, quiet);
const refuses = (data, options, message) =>
  expectRejection(fit(data, options), 'InputError', message);

describe('records', () => {
  for (const { Model, sized, points } of MODELS) {
    it(`give ${Model.name} the fit of their numbers, and are read by key ever after`, async () => {
      const options = { ...sized(KEYS), standardize: true };
      const plain = await new Model(options).fit(ROWS, quiet);
      const model = await new Model(options).fit(CUSTOMERS, quiet);
      expect([model.featureNames, plain.featureNames]).to.deep.equal([KEYS, undefined]);
      expect(model[points]).to.deep.equal(plain[points]);
      const labels = await plain.predict(ROWS);
      for (const data of [SHUFFLED, ROWS]) {
        expect(await model.predict(data)).to.deep.equal(labels);
        expect(data.map((row) => model.predictOne(row))).to.deep.equal(Array.from(labels));
      }
    });
  }

  it('are chosen by columns, in memory, streamed and uploaded', async () => {
    const columns = ['income', 'age'];
    const { centers } = await fit(ROWS.map(([age, income]) => [income, age]));
    const uploads = [await upload(SHUFFLED), await upload(ROWS, { columns: KEYS })];
    for (const data of [
      SHUFFLED,
      () => [CUSTOMERS.slice(0, 7), [], SHUFFLED.slice(7)],
      ...uploads,
    ]) {
      const model = await fit(data, { columns });
      expect([model.featureNames, model.centers]).to.deep.equal([columns, centers]);
    }
    expect((await fit(uploads[0])).featureNames).to.deep.equal(['visits', 'id', 'income', 'age']);
    await refuses(uploads[0], { columns: ['agee'] }, /key "agee". Did you mean "age"/);
    for (const data of uploads) data.dispose();
  });

  it('serve selectMixture, estimateBandwidth, scoreOne and impute', async () => {
    const { best } = await selectMixture(SHUFFLED, {
      nComponents: [1, 3],
      columns: KEYS,
      ...quiet,
    });
    expect(best.featureNames).to.deep.equal(KEYS);
    expect(best.scoreOne(CUSTOMERS[4])).to.equal(best.scoreOne(ROWS[4]));
    expect(await estimateBandwidth(CUSTOMERS)).to.equal(await estimateBandwidth(ROWS));
    const filled = await best.impute([{ age: 30, income: null }]);
    expect(filled.data).to.deep.equal((await best.impute([[30, NaN, NaN]])).data);
  });

  it('may have any keys, be of a class, and hold BigInts', async () => {
    const odd = JSON.parse('[{"__proto__":1,"constructor":2,"length":3,"data":4}]');
    const model = await fit(odd);
    expect(model.featureNames).to.deep.equal(['__proto__', 'constructor', 'length', 'data']);
    expect(KMeans.load(JSON.stringify(model)).predictOne(odd[0])).to.equal(0);
    expectInputError(() => model.predictOne({ length: 3, data: 4 }), /no value for "__proto__"/);
    class Box {
      side = 3n;
      get area() {
        return 9;
      }
    }
    expect((await fit([new Box()], { columns: ['side', 'area'] })).centers).to.deep.equal([[3, 9]]);
  });

  it('name the row and the key of a bad cell, wherever it is', async () => {
    const withCell = (row, income) => CUSTOMERS.with(row, { ...CUSTOMERS[row], income });
    for (const row of [0, 70]) {
      await refuses(withCell(row, 'n/a'), {}, RegExp(`Row ${row} .* "n/a" for "income". Convert`));
      await refuses(withCell(row, Infinity), {}, RegExp(`Row ${row} .* Infinity for "income"`));
      for (const gap of [null, undefined, NaN]) {
        await refuses(withCell(row, gap), {}, RegExp(`Row ${row} .* no value for "income"`));
      }
    }
    await refuses(() => [CUSTOMERS, withCell(5, true)], {}, /Row 125 .* true for "income"/);
    await refuses([...CUSTOMERS, [1, 2, 3]], {}, /Row 120 .* is an array, but row 0 is a record/);
    const model = await fit(CUSTOMERS);
    expectInputError(() => model.predictOne({ ...CUSTOMERS[0], age: '41' }), /"41" for "age"/);
    expectInputError(() => model.predictOne(CUSTOMERS.slice(0, 3)), /array of rows/);
  });

  it('do not pass a misspelt key off as absent cells', async () => {
    const model = await fit(CUSTOMERS, { columns: ['age', 'income'], missing: 'marginalize' });
    const misspelt = { age: 41, Income: 5e4 };
    const message = /No record has the key "income". Did you mean "Income"/;
    expectInputError(() => model.predictOne(misspelt), message);
    for (const data of [[misspelt], () => [[misspelt]]]) {
      await expectRejection(model.predict(data), 'InputError', message);
    }
    const warningsFor = async (batch) =>
      (await model.partialFit(batch, quiet)).warnings.map((one) => one.message).join();
    const renamed = CUSTOMERS.map(({ age, income }) => ({ age, salary: income }));
    expect(await warningsFor(renamed)).to.match(/^No record has the key "income", so/);
    expect(await warningsFor([{ years: 41, salary: 5e4 }])).to.match(/"age", or 1 other key/);
    const nulls = renamed.map((one) => ({ ...one, income: null }));
    for (const batch of [[{}], [{ id: 7, age: 41 }], [{ id: 7, age: undefined }], nulls]) {
      expect(await warningsFor(batch)).to.equal('');
    }
  });

  it('take an index in categorical only where it can mean one key', async () => {
    const crabs = ROWS.map(([age], row) => ({ sex: 'FM'[row % 2], legs: 6 + (row % 3), age }));
    const categoriesOf = async (data, options) =>
      Object.keys((await new GaussianMixture(options).fit(data, quiet)).categories);
    await expectRejection(categoriesOf(crabs, { categorical: [0] }), 'InputError', /Give the name/);
    const columns = ['sex', 'age'];
    expect(await categoriesOf(crabs, { categorical: [0], columns })).to.deep.equal(['sex']);
    const numbers = crabs.map(({ legs, age }) => ({ legs, age }));
    expect(await categoriesOf(numbers, { categorical: [0] })).to.deep.equal(['legs']);
  });

  it('get a remedy that suits the cell', async () => {
    await refuses([{ age: 41 }, { age: '' }], {}, /Row 1 .* Give an empty cell as null/);
    await refuses([{ day: new Date(0) }], { columns: ['day'] }, /to text if it is a category/);
  });

  it('are refused where their columns are unknown', async () => {
    await refuses(
      CUSTOMERS,
      { columns: ['incom'] },
      /No record has the key "incom". Did you mean "income"/,
    );
    await refuses([{ age: '41' }], {}, /No key .* holds a number/);
    await refuses(
      () => [CUSTOMERS, SHUFFLED],
      {},
      /"id" holds numbers, but held none in the first/,
    );
    await refuses(ROWS, { columns: ['age'] }, /3 columns, but 1 name/);
    const nameless = await fit(ROWS);
    await expectRejection(nameless.predict(CUSTOMERS), 'InputError', /no names/);
    expectInputError(() => nameless.predictOne(CUSTOMERS[0]), /no names/);
    for (const columns of [[], ['a', 'a'], [0, 1], 'age']) {
      expectInputError(
        () => new GaussianMixture({ columns }),
        /columns must be a list of different/,
      );
    }
  });
});
