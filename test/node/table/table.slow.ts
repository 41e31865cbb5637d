import { expect } from 'chai';
import { csvOf, useCommand } from '../../support/command.js';

describe('the rows that a fit leaves out', () => {
  const cli = useCommand();
  const holed = (complete) =>
    csvOf([['x', 'y'], ...Array.from({ length: 20 }, (_, i) => [i, i < complete ? i % 3 : ''])]);

  for (const flags of ['drop', 'impute --out all.csv', 'drop --stream', 'impute --stream']) {
    it(`are counted with --missing ${flags}, with one warning if they are most`, async () => {
      const { stdout, stderr } = await cli.run(`gmm --json --missing ${flags}`, {
        input: holed(6),
      });
      expect(JSON.parse(stdout).rows).to.deep.equal({ fitted: 6, leftOut: 14 });
      expect(stderr).to.match(/Left out +14 rows with missing cells/);
      expect(stderr.match(/^warning: .* 14 of 20 rows.* y \(14\).*--columns/gm)).to.have.length(1);
    });
  }

  it('draw no warning if they are half, and predict counts them too', async () => {
    const input = holed(10);
    expect((await cli.run('gmm --missing drop --save m.json', { input })).stderr).to.equal('');
    const { stderr } = await cli.run('predict m.json --missing drop', { input });
    expect(stderr).to.equal('No cluster for 10 rows with missing cells.\n');
  });

  const labelled = (labels) => csvOf([['class', 'x'], ...labels.map((label, i) => [label, i])]);
  for (const [title, labels, rows] of [
    ['a class that comes last', ['poor', 'good', 'average', 'average', 'average'], 5],
    ['a class that came before', ['average', 'poor', 'good', 'Average'], 4],
    ['a class above a total', ['poor', 'average', 'average', 'Total'], 3],
    ['many labels like totals', ['a', ...Array.from({ length: 9 }, (_, i) => `total (${i})`)], 10],
  ] as const) {
    it(`do not include ${title}`, async () => {
      const { stdout, stderr } = await cli.run('kmeans -k 1', { input: labelled(labels) });
      expect(stdout).to.contain(` ${rows} rows × 1 column`);
      expect(stderr).to.match(new RegExp(`^warning: .* line ${rows + 1} .* is read as data`));
    });
  }

  it('draw a warning if they are many lines with another delimiter', async () => {
    const input = `name,x\n${'a,1\n'.repeat(200)}${'b;2\n'.repeat(40)}`;
    const { stdout, stderr } = await cli.run('kmeans -k 1', { input });
    expect(stdout).to.contain('name (text), 40 lines from line 202 ("b;2")\n');
    expect(stderr).to.match(/^warning: .* 40 lines from line 202 .* left out as notes/);
  });
});

describe('a huge row', () => {
  const cli = useCommand();
  const row = (delimiter) => `${`1${delimiter}`.repeat(2 ** 20)}1\n`;

  for (const [title, input, line] of [
    ['alone', row(','), 1],
    ['between spaces', row(' '), 1],
    ['in a table of two columns', `x,y\n1,2\n3,4\n${row(',')}5,6\n`, 4],
  ]) {
    it(`is refused before it is parsed, ${title}`, () =>
      cli.fails('kmeans', new RegExp(`line ${line} has more than 1048576 cells`), { input }));
  }

  it('is refused before its columns are counted, if it is just under the limit', () =>
    cli.fails('kmeans', /has more than 4096 numeric columns/, { input: '1,'.repeat(1e6) }));

  it('is read if --columns chooses from it', async () => {
    const input = `${Array.from({ length: 20_000 }, (_, d) => d % 7).join()}\n`;
    const { model } = await cli.json('kmeans -k 1 --columns 2,3,20000', { input });
    expect(model.parameters.centers).to.deep.equal([[1, 2, 0]]);
  });

  it('is refused before its end is read', () =>
    cli.fails('kmeans', /line 3 has more than 67108864 characters/, {
      input: `x,y\n1,2\n3,${'a'.repeat(2 ** 26)}`,
    }));

  it('is not one with many delimiters in a quoted cell', async () => {
    const input = `x,note\n1,a\n3,"${'a,'.repeat(2 ** 20)}"\n`;
    const { model } = await cli.json('kmeans -k 1', { input });
    expect(model.parameters.centers).to.deep.equal([[2]]);
  });
});
