import { expect } from 'chai';
import {
  FuzzyCMeans,
  GaussianMixture,
  KMeans,
  load,
  MeanShift,
  silhouetteScore,
} from '../../../../src/index.js';
import { cellsOf, csvOf, useCommand } from '../../../support/command.js';
import { ROWS as CUSTOMER_ROWS, KEYS } from '../../../support/customers.js';
import { expectClose } from '../../../support/expect.js';
import { COLUMNS, FLOWERS, flowersOf, ROWS } from '../../../support/flowers.js';
import { FORMS, HEADERLESS, VALUES } from '../../../support/table-forms.js';

const centersOf = ({ model: { parameters } }) => parameters.centers ?? parameters.means;
const numbersAt = (rows, d) => rows.map((row) => Number(row.at(d)));

describe('gpu-em on a table', () => {
  const cli = useCommand();
  before(() => cli.write('flowers.csv', FLOWERS));

  for (const [command, model, soft] of [
    [
      'gmm -k 4 --covariance-type tied --reg-covar 0.1 --init-params k-means++ --n-init 2',
      new GaussianMixture({
        nComponents: 4,
        covarianceType: 'tied',
        regCovar: 0.1,
        initParams: 'k-means++',
        nInit: 2,
      }),
      'predictProba',
    ],
    [
      'cmeans -k 3 --fuzziness 2.5 --metric manhattan',
      new FuzzyCMeans({ nClusters: 3, fuzziness: 2.5, metric: 'manhattan' }),
      'memberships',
    ],
    ['kmeans --n-clusters 5 --random-state 7', new KMeans({ nClusters: 5, randomState: 7 })],
    ['meanshift --kernel flat --bandwidth 4', new MeanShift({ kernel: 'flat', bandwidth: 4 })],
  ] as const) {
    it(`${command} gives the library's model and labels, and predict the same`, async () => {
      const labels = await model.fitPredict(ROWS);
      const all = soft && (await model[soft](ROWS));
      const printed = await cli.json(`${command} flowers.csv --out out.csv --save model.json`);
      expect(printed).to.deep.equal(JSON.parse(cli.read('model.json')));
      expect(printed.model.options).to.deep.equal(JSON.parse(JSON.stringify(model)).options);
      expectClose(centersOf(printed), model.centers ?? model.means, 1e-12);

      const [header, ...rows] = cellsOf(cli.read('out.csv'));
      expect(csvOf([header, ...rows].map((row) => row.slice(0, 4)))).to.equal(FLOWERS);
      expect(numbersAt(rows, 4)).to.deep.equal([...labels]);
      const probabilities = Array.from(labels, (label, row) => all?.get(row, label) ?? 1);
      expectClose(numbersAt(rows, 5), probabilities, 1e-6);
      const { stdout } = await cli.run('predict model.json flowers.csv');
      expect(stdout).to.equal(cli.read('out.csv'));
    });
  }

  for (const [title, [input]] of Object.entries({ ...FORMS, 'no header': [HEADERLESS] })) {
    it(`gives the same result with ${title}`, async () => {
      const start = JSON.stringify(VALUES);
      const saved = await cli.json(`kmeans --centers-init ${start}`, { input });
      expectClose(centersOf(saved), VALUES, 1e-9);
    });
  }

  it('writes semicolons and decimal commas back as they came', async () => {
    const input = 'x;y\n0,0;1\n1,0;1\n4,0;1\n';
    const { stdout } = await cli.run('cmeans --out -', { input });
    expect(stdout).to.match(/^x;y;cluster;probability\n0,0;1;\d;0,9\d+\n/);
  });

  it('warns of unlike units by name, and starts from a saved model of any class', async () => {
    const input = csvOf([KEYS, ...CUSTOMER_ROWS]);
    const { stderr } = await cli.run('kmeans -k 3', { input });
    expect(stderr).to.match(/column income spreads .* set --standardize/);
    const { stdout } = await cli.run('kmeans -k 3 --standardize --tol 0 --json --save three.json', {
      input,
    });
    const { centers } = load(stdout);
    expectClose(
      centers.map(([, income]) => income),
      [48e3, 48e3, 48e3],
      0.25,
    );
    const reordered = csvOf([
      ['id', ...KEYS.toReversed()],
      ...CUSTOMER_ROWS.map((row, i) => [i, ...row.toReversed()]),
    ]);
    for (const more of ['', ' --checkpoint three.checkpoint', ' --stream']) {
      const again = await cli.json(
        `kmeans --centers-init three.json --standardize --max-iter 1${more}`,
        { input: reordered },
      );
      expectClose(load(again).centers, centers, 1e-12);
    }
    const { model } = await cli.json('gmm --means-init three.json --max-iter 1', { input });
    expectClose(model.options.meansInit, centers, 0);
  });

  it("standardizes, shows centres in the file's units, and scales new rows alike", async () => {
    const input = 'x,y,same\n0,1000,7\n0,1100,7\n2,1200,7\n2,1300,7\n';
    const { stdout } = await cli.run('kmeans -k 2 --standardize --save scaled.json', { input });
    expect(stdout).to.match(/50\.0% +2\.000 +1250 +7\.000/);
    const { mean, scale } = JSON.parse(cli.read('scaled.json')).scaling;
    expectClose([mean, scale], [1, 1150, 7, 1, Math.sqrt(12_500), 1], 1e-12);
    // Unscaled, the last row would be nearer to the first.
    const fresh = { input: 'x,y,same\n0,1050,7\n2,1250,7\n2,1100,7\n' };
    const rows = cellsOf((await cli.run('predict scaled.json', fresh)).stdout).slice(1);
    const [low, high, last] = numbersAt(rows, 3);
    expect(last).to.equal(high).and.not.to.equal(low);
  });

  it('takes chosen columns, and a column of weights', async () => {
    const input = 'id,x,n\n1,0,3\n2,8,1\n';
    const saved = await cli.json('kmeans -k 1 --columns x --sample-weight n', { input });
    expect([saved.columns, centersOf(saved)]).to.deep.equal([['x'], [[2]]]);
  });

  it('keeps a dropped row in the output, with no cluster', async () => {
    const input = 'x,y\n1,2\n3,NA\n5,6\n';
    const { stdout, stderr } = await cli.run('kmeans -k 1 --missing drop --out -', { input });
    expect(stdout).to.equal('x,y,cluster,probability\n1,2,0,1\n3,NA,,\n5,6,0,1\n');
    expect(stderr).to.match(/2 rows × 2 columns\nLeft out +1 row with missing cells/);
  });

  it('fits the complete rows, and then fills and labels the others', async () => {
    const holed = [
      [ROWS[0][0], NaN, ROWS[0][2]],
      [NaN, NaN, ROWS[1][2]],
    ];
    const model = await new GaussianMixture({ nComponents: 3 }).fit(ROWS);
    const filled = await model.impute(holed);
    const input = flowersOf([...ROWS, ...holed]).replaceAll('NaN', '');
    for (const more of ['', ' --standardize']) {
      await cli.run(`gmm -k 3 --missing impute --out filled.csv${more}`, { input });
      const rows = cellsOf(cli.read('filled.csv')).slice(1);
      const numbers = rows.slice(-2).map((row) => row.slice(1, 4).map(Number));
      expectClose(numbers, filled.to2DArray(), more ? 1e-3 : 1e-10);
      expect(numbersAt(rows.slice(-2), 4)).to.deep.equal(numbersAt(rows.slice(0, 2), 4));
    }
    await cli.fails('kmeans --missing impute', /needs a Gaussian mixture/, { input });
  });

  it('chooses among mixtures, with a table and a curve', async () => {
    const { stdout } = await cli.run('gmm flowers.csv -k 1-10 --plot choice.svg');
    const table = [...stdout.matchAll(/^ *(\d+) +full +([\d.]+) +[\d.]+ +[\d.]+ *(.*)$/gm)];
    expect(numbersAt(table, 1)).to.deep.equal([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
    const best = await new GaussianMixture({ nComponents: 3 }).fit(ROWS);
    expectClose(Number(table[2][2]), await best.bic(ROWS), 1e-5);
    expect(table[2][3]).to.equal('<- lowest BIC');
    expect(cli.read('choice.svg')).to.contain('The lowest BIC is at k = 3, full');
  });

  it("prints each k's validity figures", async () => {
    const figures = async (command) => {
      const { stdout } = await cli.run(`${command} flowers.csv -k 2-10`);
      expect(stdout.match(/^ *\d+( +[\d.]+){3,4}( +<-.*)?$/gm)).to.have.length(9);
      return /^ *(3 .*?) +<-/m.exec(stdout)[1].split(/ +/).map(Number);
    };
    const fuzzy = await new FuzzyCMeans({ nClusters: 3 }).fit(ROWS);
    const silhouette = await silhouetteScore(ROWS, fuzzy.labels);
    const expected = [3, fuzzy.objective, fuzzy.partitionCoefficient, fuzzy.xieBeni, silhouette];
    expectClose(await figures('cmeans'), expected, 1e-4);
    const { inertia: whole } = await new KMeans({ nClusters: 1 }).fit(ROWS);
    const { inertia } = await new KMeans({ nClusters: 3 }).fit(ROWS);
    const ratio = (whole - inertia) / 2 / (inertia / 297);
    expectClose(await figures('kmeans'), [3, inertia, ratio, silhouette], 1e-4);
  });

  it('goes on from a saved mixture', async () => {
    const fit = 'gmm flowers.csv --tol 0 --max-iter';
    await cli.run(`${fit} 2 -k 5 --standardize --save start.json`);
    const resumed = await cli.json(`${fit} 3 --warm-start start.json`);
    expectClose(centersOf(resumed), centersOf(await cli.json(`${fit} 5 -k 5 --standardize`)), 1e-9);
  });

  it('keeps text as text, in a table and in a plot', async () => {
    const input = '@note,<script>&x,"=y"\n=1+1,-1,2\n+cmd,3,-4\n';
    await cli.run('kmeans -k 1 --out text.csv --plot text.svg', { input });
    expect(cli.read('text.csv')).to.equal(
      "'@note,<script>&x,'=y,cluster,probability\n'=1+1,-1,2,0,1\n'+cmd,3,-4,0,1\n",
    );
    expect(cli.read('text.svg')).to.contain('&lt;script&gt;&amp;x').and.not.to.contain('<script');
  });

  it('plots a point for each row, or a histogram of one column', async () => {
    await cli.run('gmm flowers.csv -k 3 --columns length,mass --plot two.svg');
    expect(cli.read('two.svg'))
      .to.match(/^<svg/)
      .and.to.contain('>length<')
      .and.to.contain('>mass<');
    expect(cli.read('two.svg').match(/fill-opacity="0.7"/g)).to.have.length.within(300, 303);
    await cli.run('meanshift flowers.csv --columns mass --plot one.svg');
    expect(cli.read('one.svg')).to.contain('>count<');
  });

  it("applies a model that the library saved, by the columns' order", async () => {
    const model = await new KMeans({ nClusters: 3 }).fit(ROWS);
    cli.write('bare.json', JSON.stringify(model));
    const rows = cellsOf((await cli.run('predict bare.json flowers.csv')).stdout).slice(1);
    expect(numbersAt(rows, 4)).to.deep.equal([...model.labels]);
  });

  it('says what is wrong with a model, or with the file for it', async () => {
    await cli.run('kmeans flowers.csv --save model.json');
    const input = csvOf([COLUMNS.with(1, 'wide'), ROWS[0]]);
    await cli.fails('predict model.json', /no column "width".*--columns/, { input });
    await cli.fails('predict flowers.csv model.json', /Name the model first/);
    cli.write('newer.json', cli.read('model.json').replace(/"version":\d+/, '"version":99'));
    await cli.fails('predict newer.json flowers.csv', /newer\.json is not a model from --save/);
  });
});
