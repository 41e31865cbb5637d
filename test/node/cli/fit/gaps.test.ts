import { expect } from 'chai';
import { GaussianMixture, KMeans, load } from '../../../../src/index.js';
import { cellsOf, csvOf, useFolder } from '../../../support/command.js';
import { expectClose, expectRejection } from '../../../support/expect.js';
import { ROWS } from '../../../support/flowers.js';
import { runHere } from '../../../support/in-process.js';

const RECORDS = ROWS.map(([x, y], row) => ({
  plan: row % 11 === 5 ? null : ['free', 'solo', 'team'][(row + Number(row % 7 === 0)) % 3],
  x: row % 5 === 1 ? null : 100 * x,
  y: row % 8 === 2 ? null : y,
  zone: 1 + (row % 2),
}));
const KEYS = ['plan', 'x', 'y', 'zone'];
const missing = 'marginalize';
const FIT = '-k 3 --missing marginalize --categorical plan,4 --standardize';

describe('the command, with gaps and categories', () => {
  const folder = useFolder();
  const json = async (line) => JSON.parse((await runHere(`${line} --json`)).stdout);
  const numbers = ({ means, categories }) => [means, categories.plan.probabilities];
  let file;
  let expected;
  before(async () => {
    file = folder.write('rows.csv', csvOf([KEYS, ...RECORDS.map(Object.values)]));
    const options = { nComponents: 3, missing, categorical: ['plan', 'zone'], standardize: true };
    expected = await new GaussianMixture(options).fit(RECORDS);
  });

  it("gives the library's fit, from text or JSON, in memory or streamed", async () => {
    const records = folder.write('rows.json', JSON.stringify(RECORDS));
    for (const source of [file, `${file} --stream`, records]) {
      const saved = await json(`gmm ${source} ${FIT}`);
      expect(saved.columns).to.deep.equal(KEYS);
      const model = load(saved);
      expect(model.categories.plan.levels).to.deep.equal(['free', 'solo', 'team']);
      expect(model.categories.zone.levels).to.deep.equal([1, 2]);
      expectClose(numbers(model), numbers(expected), 1e-9);
    }
  });

  it('shows the likeliest levels, and labels and scores every row, then and later', async () => {
    const [model, out, svg] = ['model.json', 'out.csv', 'plot.svg'].map(folder.path);
    const { stdout } = await runHere(
      `gmm ${file} ${FIT} --save ${model} --out ${out} --scores --plot ${svg}`,
    );
    expect(stdout)
      .to.match(/^cluster +share +x +y$/m)
      .and.match(/^plan( +(free|solo|team) 8\d%){3}$/m);
    expect(folder.read('plot.svg')).to.contain('300 rows').and.not.contain('NaN');
    const [, ...rows] = cellsOf(folder.read('out.csv'));
    expect(rows.map((row) => Number(row[4]))).to.deep.equal([...(await expected.predict(RECORDS))]);
    expectClose(
      rows.map((row) => Number(row[6])),
      await expected.scoreSamples(RECORDS),
      1e-5,
    );
    expect((await runHere(`predict ${model} ${file} --scores`)).stdout).to.equal(
      folder.read('out.csv'),
    );
  });

  it('goes on from a checkpoint or a saved model', async () => {
    const line = `gmm ${file} ${FIT} --tol 0`;
    const [checkpoint, model] = ['fit.json', 'two.json'].map(folder.path);
    const whole = numbers(load(await json(`${line} --max-iter 4`)));
    await runHere(`${line} --max-iter 2 --checkpoint ${checkpoint} --save ${model}`);
    const resumed = await json(`${line} --max-iter 4 --checkpoint ${checkpoint} --resume`);
    expectClose(numbers(load(resumed)), whole, 1e-9);
    const warm = await json(
      `gmm ${file} --warm-start ${model} --missing marginalize --max-iter 2 --tol 0`,
    );
    expectClose(numbers(load(warm)), whole, 1e-9);
  });

  it('marginalizes for k-means, and for a model that was fitted without gaps', async () => {
    const columns = ['x', 'y'];
    const kMeans = await new KMeans({ nClusters: 3, missing, columns, standardize: true }).fit(
      RECORDS,
    );
    const line = `kmeans ${file} -k 3 --columns x,y --standardize --missing`;
    expectClose(load(await json(`${line} marginalize`)).centers, kMeans.centers, 1e-9);
    const model = folder.write('complete.json', JSON.stringify(await json(`${line} drop`)));
    const { stdout } = await runHere(`predict ${model} ${file} --missing marginalize`);
    expect(new Set(cellsOf(stdout).map((row) => row[4]))).to.have.all.keys(
      'cluster',
      '0',
      '1',
      '2',
    );
  });

  it('reads a table of words alone', async () => {
    const answers = RECORDS.map(({ plan, zone }) => [
      plan ?? 'NA',
      zone === 1 ? 'yes, often' : 'no',
    ]);
    const words = folder.write('words.csv', csvOf([['plan', 'travels'], ...answers], ';'));
    const saved = await json(`gmm ${words} -k 2 --categorical 1-2 --missing marginalize`);
    expect(load(saved).categories.travels.levels).to.deep.equal(['no', 'yes, often']);
    const { stdout } = await runHere(
      `predict ${folder.write('classes.json', JSON.stringify(saved))} ${words}`,
    );
    expect(cellsOf(stdout, ';')).to.have.length(301);
  });

  it('gives the same log-likelihood where it scales the rows itself', async () => {
    const line = `gmm ${file} ${FIT} --sample-weight 4 --tol 0 --max-iter 3`;
    const { lowerBound } = load(await json(line));
    for (const more of ['', ' --stream']) {
      const saved = await json(`${line} --checkpoint ${folder.path('steps.json')}${more}`);
      expectClose(load(saved).lowerBound, lowerBound, 1e-9);
    }
  });

  it("starts a fit of numbers alone from a mixture's numeric columns", async () => {
    const start = folder.write('start.json', JSON.stringify(expected));
    const gaps = `${file} --missing marginalize --standardize`;
    const saved = await json(`kmeans ${gaps} --centers-init ${start}`);
    const options = { nClusters: 3, missing, standardize: true, columns: ['x', 'y'] };
    const model = await new KMeans({ ...options, centersInit: expected.means }).fit(RECORDS);
    expectClose(load(saved).centers, model.centers, 1e-9);
    const bayesian = await json(`gmm ${gaps} --bayesian --means-init ${start}`);
    expect(bayesian.columns).to.deep.equal(['x', 'y']);
    const centers = folder.write('centers.json', JSON.stringify(saved));
    const added = json(`gmm ${gaps} --means-init ${centers} --categorical plan`);
    await expectRejection(added, 'InputError', /cannot add plan/);
    const classes = new GaussianMixture({ columns: ['zone'], categorical: ['zone'] });
    folder.write('start.json', JSON.stringify(await classes.fit(RECORDS)));
    await expectRejection(
      json(`kmeans ${gaps} --centers-init ${start}`),
      'InputError',
      /no centres/,
    );
  });

  it('refuses what makes no sense', async () => {
    for (const [line, message] of [
      ['kmeans --categorical plan', /use gmm/],
      ['meanshift --missing marginalize', /no place to climb from/],
      ['gmm --categorical plan', /line 3, column 2 .* --missing drop or marginalize/],
      ['gmm --categorical plan --missing impute', /numbers alone/],
      ['gmm --categorical plan --exclude plan', /both name plan/],
    ]) {
      await expectRejection(runHere(line.replace(' ', ` ${file} `)), 'InputError', message);
    }
  });
});
