import { resolve } from 'node:path';
import { expect } from 'chai';
import { GaussianMixture } from '../../../../src/index.js';
import { cellsOf, useCommand } from '../../../support/command.js';
import { expectClose } from '../../../support/expect.js';
import { FLOWERS, ROWS } from '../../../support/flowers.js';

describe("the command's outputs", () => {
  const cli = useCommand();
  before(() => cli.write('flowers.csv', FLOWERS));

  it("has each row's log density in the file's units, scaled or not", async () => {
    const expected = await (await new GaussianMixture().fit(ROWS)).scoreSamples(ROWS);
    for (const command of [
      'gmm flowers.csv --scores --out -',
      'gmm flowers.csv --scores --out - --standardize --save model.json',
      'predict model.json flowers.csv --scores',
    ]) {
      const [header, ...rows] = cellsOf((await cli.run(command)).stdout);
      expect(header.slice(-3)).to.deep.equal(['cluster', 'probability', 'log_density']);
      const scores = rows.map((row) => Number(row.at(-1)));
      expectClose(scores, [...expected], 1e-3);
    }
  });

  it('refuses --scores where it could write none', async () => {
    await cli.fails('gmm flowers.csv --scores', /needs --out/);
    await cli.run('kmeans flowers.csv --save centres.json');
    await cli.fails('predict centres.json flowers.csv --scores', /needs a model from gmm/);
  });

  it('writes a table of one column as CSV', async () => {
    const labelled = async (input) =>
      (await cli.run('kmeans -k 1 --out -', { input })).stdout.split('\n')[1];
    expect(await labelled('x\n1.5\n2\n')).to.equal('1.5,0,1');
    expect(await labelled('x\n"1,5"\n2\n')).to.equal('1,5;0;1');
  });

  it('refuses a name that promises another format', async () => {
    await cli.fails('gmm flowers.csv --out a.xlsx', /Name it \.csv or \.tsv/);
    await cli.fails(['gmm', resolve('samples/coffee.png'), '--out', 'a.csv'], /Name it \.png/);
  });

  it('refuses to read standard input twice', async () => {
    await cli.fails('align --load -', /both be standard input/);
    await cli.fails('predict -', /both be standard input/);
  });
});
