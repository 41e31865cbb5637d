import { expect } from 'chai';
import { shortList } from '../../../../src/node/cli/fit/summary.js';
import { csvOf, useFolder } from '../../../support/command.js';
import { runHere } from '../../../support/in-process.js';

const range = (length, item) => Array.from({ length }, (_, at) => item(at));

describe('the summary of a fit', () => {
  const folder = useFolder();
  async function summary(command, columns, rows) {
    const path = folder.write('table.csv', csvOf([range(columns, (d) => `c${d}`), ...rows]));
    const { stdout } = await runHere(command.replace(' ', ` ${path} `));
    const lines = stdout.split('\n');
    expect(lines.length).to.be.at.most(40);
    expect(Math.max(...lines.map(({ length }) => length))).to.be.at.most(100);
    return stdout;
  }
  const noise = (row, d) => Math.sin(1 + row * row * (d + 1));

  for (const command of ['kmeans -k 2', 'gmm -k 2 --covariance-type diag --standardize']) {
    it(`of ${command} shows those of 768 columns that set the clusters apart`, async () => {
      const cell = (row, d) => noise(row, d) + (d % 100 === 50 ? 100 : d < 600 ? 2 : 0) * (row % 2);
      const rows = range(40, (row) => range(768, (d) => cell(row, d).toFixed(2)));
      const text = await summary(command, 768, rows);
      for (const d of range(8, (at) => 50 + 100 * at)) expect(text).to.contain(` c${d}`);
      expect(text).to.match(/Shown: the \d+ of 768 columns that differ most\. --json has all/);
    });
  }

  it('is not drawn to a column by its large units', async () => {
    const cell = (row, d) => (d === 0 ? 30 * noise(row, d) : d === 1 ? 1000 * (row % 2) : row % 2);
    const rows = range(40, (row) => range(30, (d) => cell(row, d)));
    expect(await summary('kmeans -k 2', 30, rows)).not.to.contain(' c0 ');
  });

  it('shows all of 20 columns, on their side', async () => {
    const rows = range(9, (row) => range(20, (d) => noise(row, d)));
    expect(await summary('kmeans -k 2', 20, rows))
      .to.match(/^c19 /m)
      .and.not.to.contain('Shown');
  });

  it('shows the largest of many clusters', async () => {
    const rows = [...range(100, (row) => [row, 0.5]), ...range(25, () => [777, 0.5])];
    const text = await summary('kmeans -k 60', 2, rows);
    expect(text)
      .to.match(/20\.0% +777/)
      .and.to.contain('the largest 24 of 60 clusters');
  });

  it('cuts a long list of what was left out', () => {
    expect(shortList(range(100, () => 'a (text)'))).to.match(/^(a \(text\), ){20}and 80 more$/);
  });

  it("gives a logo's colour, whatever its faint shadow", async () => {
    const { stdout } = await runHere('kmeans test/fixtures/files/faint-shadow.png -k 1');
    expect(Number(/100\.0% +(\d+)/.exec(stdout)[1])).to.be.within(245, 250);
  });

  it('tells apart the levels of a 16-bit picture', async () => {
    const { stdout } = await runHere('kmeans test/fixtures/files/depth-16-bit.png -k 2');
    expect(stdout)
      .to.match(/50\.0% +3\.50 /)
      .and.to.match(/50\.0% +4\.28 /);
  });
});
