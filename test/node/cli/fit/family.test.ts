import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { BayesianGaussianMixture, load } from '../../../../src/index.js';
import { csvOf, useFolder } from '../../../support/command.js';
import { expectClose, expectRejection } from '../../../support/expect.js';
import { amongNoise, MCLUST } from '../../../support/family.js';
import { runHere } from '../../../support/in-process.js';

describe('the command, on the family of mixtures', () => {
  const folder = useFolder();
  const read = (name) => readFileSync(folder.path(name), 'utf8');
  const labelsIn = (text) =>
    text
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => Number(line.split(',')[2]));
  const rows = amongNoise({ rows: 180, noise: 20 });
  const write = (some) => folder.write('rows.csv', csvOf([['x', 'y'], ...some]));

  it('prints the best three of all models, and draws a line for each', async () => {
    const plot = folder.path('choice.svg');
    const { stdout } = await runHere(
      `gmm test/fixtures/cases/data/iris.csv -k 1-3 --covariance-type all --plot ${plot}`,
    );
    const listed = Array.from(
      stdout.matchAll(/^(\d) +([EVI]{3}) /gm),
      ([, k, type]) => `${type},${k}`,
    );
    expect(listed).to.deep.equal(['VEV,2', 'VEV,3', 'VVV,2']);
    for (const type of Object.keys(MCLUST.iris.plain))
      expect(read('choice.svg')).to.contain(`>${type}<`);
    expect(read('choice.svg')).not.to.contain('NaN');
  });

  it('labels noise −1, and so does its saved model', async () => {
    const [file, out, saved] = [write(rows), folder.path('out.csv'), folder.path('model.json')];
    const { stdout } = await runHere(
      `gmm ${file} -k 2 --noise --standardize --out ${out} --save ${saved}`,
    );
    expect(stdout).to.match(/^Noise +10\.\d%/m);
    expect(labelsIn(read('out.csv')).map((label) => label === -1)).to.deep.equal(
      rows.map((_, i) => i >= 180),
    );
    expect((await runHere(`predict ${saved} ${file}`)).stdout).to.equal(read('out.csv'));
    const again = await runHere(`gmm ${file} --warm-start ${saved} --json`);
    expectClose(load(again.stdout).noiseWeight, load(read('model.json')).noiseWeight, 1e-3);
  });

  it('resumes a fit with noise of a given density', async () => {
    const line = `gmm ${write(rows)} -k 2 --noise-density 1e-3 --tol 0 --json`;
    const checkpoint = `--checkpoint ${folder.path('fit.json')}`;
    await runHere(`${line} ${checkpoint} --max-iter 3`);
    const resumed = load((await runHere(`${line} ${checkpoint} --max-iter 5 --resume`)).stdout);
    const whole = load((await runHere(`${line} --max-iter 5`)).stdout);
    expectClose(
      [resumed.means, resumed.scoreOne([40, 40])],
      [whole.means, Math.log(1e-3 * whole.noiseWeight)],
      1e-10,
    );
  });

  it('fits, draws and saves a Bayesian mixture', async () => {
    const [file, saved, plot] = [
      write(rows.slice(0, 180)),
      folder.path('model.json'),
      folder.path('plot.svg'),
    ];
    const priors = '--weight-concentration-prior 0.01 --mean-prior [4,0] --covariance-prior 2';
    const { stdout } = await runHere(
      `gmm ${file} -k 5 --bayesian --covariance-type spherical ${priors} --save ${saved} --plot ${plot}`,
    );
    expect(stdout)
      .to.match(/Bayesian Gaussian mixture/)
      .and.match(/^Lower bound/m);
    const model = load(read('model.json'));
    expect(model).to.be.instanceOf(BayesianGaussianMixture);
    expect(model.priors).to.deep.include({
      weightConcentrationPrior: 0.01,
      meanPrior: [4, 0],
      covariancePrior: 2,
    });
    expect(
      new Set(labelsIn((await runHere(`predict ${saved} ${file} --scores`)).stdout)).size,
    ).to.equal(2);
  });

  it('refuses flags that make no sense together', async () => {
    const refuses = (flags, message) =>
      expectRejection(runHere(`gmm ${write(rows)} ${flags}`), 'InputError', message);
    await refuses('-k 1-3 --bayesian', /finds the number of clusters itself/);
    await refuses('--mean-precision-prior 2', /--mean-precision-prior needs --bayesian/);
    await refuses('--covariance-type all --means-init [[0,0]]', /start of one model/);
    await refuses('--noise-density 1 --standardize --means-init [[0,0]]', /in the file's units/);
  });
});
