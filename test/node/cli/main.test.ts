import { resolve } from 'node:path';
import { expect } from 'chai';
import { GaussianMixture } from '../../../src/index.js';
import { cellsOf, csvOf, useCommand } from '../../support/command.js';
import { expectClose } from '../../support/expect.js';
import { COLUMNS, FLOWERS, ROWS } from '../../support/flowers.js';

describe('gpu-em', () => {
  const cli = useCommand();

  it('fits a table as the library does, and labels a new one by its column names', async () => {
    cli.write('flowers.csv', FLOWERS);
    const { stdout, stderr } = await cli.run('gmm flowers.csv -k 3 --save model.json');
    expect(stderr).to.equal('');
    expect(stdout).to.match(/300 rows × 3 columns\nLeft out +name \(text\)\nDevice +cpu\n/);
    expect(stdout).to.match(/cluster +share +length +width +mass\n +0 +33\.3% /);

    const expected = await new GaussianMixture({ nComponents: 3 }).fit(ROWS);
    const { model, ...rest } = JSON.parse(cli.read('model.json'));
    expect(rest).to.deep.equal({ columns: COLUMNS, scaling: null });
    expectClose(GaussianMixture.load(model).means, expected.means, 1e-12);

    const input = csvOf([COLUMNS, ...ROWS].map((row) => row.toReversed()));
    const [header, ...rows] = cellsOf((await cli.run('predict model.json', { input })).stdout);
    expect(header).to.deep.equal(['mass', 'width', 'length', 'cluster', 'probability']);
    expect(rows.map((row) => Number(row[3]))).to.deep.equal([...(await expected.predict(ROWS))]);
  });

  it('aligns a corpus', async () => {
    const corpus = resolve('examples/data/udhr.en-fr.txt');
    const { stdout } = await cli.run(['align', '-i', corpus, '-d', '-o', '-v']);
    expect(stdout).to.match(/^(\d+-\d+( \d+-\d+)*\n){30,}$/);
  });

  it('answers bad input with a message and status 2', () =>
    cli.fails('kmeans', /^error: standard input, line 3, column 2 \(y\)/, {
      input: 'x,y\n1,2\n3,NA\n',
    }));
});
