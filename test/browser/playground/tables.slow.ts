import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { PNG } from 'pngjs';
import { adjustedRandScore, load } from '../../../src/index.js';
import { MARKUP, usePlayground } from './visitor.js';

/** From −1 to 1, and with no pattern that a clustering could find. */
const noise = (i, d) => (Math.sin(12.9898 * i + 78.233 * d) * 43_758.5453) % 1;
const bell = (i, d) => noise(i, d) + noise(i, d + 10) + noise(i, d + 20);

/** Three groups, which only the third and fourth columns tell apart. The first dwarfs them. */
function shopTable() {
  const rows = Array.from({ length: 300 }, (_, i) => {
    const group = i % 3;
    const numbers = [
      5e4 + 1e4 * bell(i, 0),
      bell(i, 1),
      bell(i, 2) + 30 * (group === 1),
      bell(i, 3) + 30 * (group === 2),
    ];
    const cells = numbers.map((value, d) => (d === 1 && i % 10 === 0 ? '' : value.toFixed(3)));
    return [i + 1, i === 0 ? '=1+1' : `row ${i}`, ...cells, ['free', 'solo', 'team'][group]];
  });
  return [`id,name,income,"it's ${MARKUP}",visits,basket,plan`, ...rows].join('\n');
}

const cellsOf = (csv, delimiter = ',') =>
  csv
    .trimEnd()
    .split('\n')
    .map((line) => line.split(delimiter));

describe("the playground's tables", () => {
  const visit = usePlayground();

  it("reads a spreadsheet's file, says how, and gives it back with its labels", async () => {
    const user = await visit();
    const text =
      'Bericht\nOrt;Größe;2020;2021\nA;1.812,50;1,5;2\nB;1.790,00;2,5;1\nC;12,25;40;43\nD;10,00;41;42\nTotal;3.624,75;85;88\nSource: us, 2024\n';
    await user.choose('#points-method', 'KMeans');
    await user.pick('#table-file', { 'städte.csv': Buffer.from(text, 'latin1') });
    await user.tick('#search', false);
    await user.fill('#clusters', '2');
    expect(await user.text('#reading'))
      .to.contain(
        'Read as Windows-1252, with semicolons between cells, decimal commas and the header in line 2: 4 rows.',
      )
      .and.to.match(
        /Left out: 1 line above line 2, line 7 \("Total.*line 8 \("Source.*Ort \(text\)/,
      );
    expect(await user.texts('#preview th')).to.deep.equal(['Größe', '2020', '2021']);
    expect(await user.texts('#preview tbody tr:first-child td')).to.deep.equal([
      '1812.5',
      '1.5',
      '2',
    ]);
    const [header, ...rows] = cellsOf(await user.saved('Labelled rows'), ';');
    expect(header).to.deep.equal(['\ufeffOrt', 'Größe', '2020', '2021', 'cluster', 'probability']);
    expect(rows[0].slice(0, 2)).to.deep.equal(['A', '1.812,50']);
    expect(
      adjustedRandScore(
        rows.map((row) => row[4]),
        [0, 0, 1, 1],
      ),
    ).to.equal(1);
  });

  it('opens every format, and finds the two groups of an embedding', async () => {
    const user = await visit();
    for (const [name, form] of [
      ['vectors.npy', 'a NumPy array'],
      ['vectors.parquet', 'Parquet'],
      ['vectors.arrow', 'Arrow'],
      ['vectors.jsonl.gz', 'JSON'],
    ]) {
      const bytes = readFileSync(`test/fixtures/files/${name.replace('.gz', '')}`);
      await user.drop(name, name.endsWith('.gz') ? gzipSync(bytes) : bytes);
      expect(await user.text('#reading')).to.contain(`Read as ${form}: 20 rows.`);
      expect(await user.text('#plot-caption')).to.equal('20 rows in 8 columns.');
      const labels = cellsOf(await user.saved('Labelled rows'))
        .slice(1)
        .map((row) => row.at(-2));
      expect(
        adjustedRandScore(
          labels,
          labels.map((_, i) => i % 2),
        ),
      ).to.equal(1);
    }
    await user.drop('blobs.arff', readFileSync('test/fixtures/files/blobs.arff'));
    expect(await user.text('#reading')).to.contain('Read as ARFF: 30 rows.');
  });

  it('fits all the columns, with gaps and a category, and hands over all that it found', async () => {
    const user = await visit();
    await user.fill('#clusters', '3');
    await user.drop(`${MARKUP}.csv`, shopTable());
    await user.fill('#most', '4');
    await user.role('plan', 'category');
    expect(await user.text('#plot-caption')).to.equal('300 rows in 5 columns.');
    expect(await user.text('#progress h2')).to.match(/^BIC/);
    expect(await user.text('.axes :checked')).to.match(/^Principal axis 1 .*Principal axis 2 /);
    const traits = await user.texts('#profiles ul');
    expect(traits).to.have.length(3);
    expect(traits.find((text) => text.includes('↑visits'))).to.contain('plan: solo100%(33%)');
    expect(traits.join()).not.to.contain('income');
    expect(await user.count('main img')).to.equal(0);

    const [, ...rows] = cellsOf(await user.saved('Labelled rows'));
    const labels = rows.map((row) => row[7]);
    expect(
      adjustedRandScore(
        labels,
        rows.map((row) => row[6]),
      ),
    ).to.equal(1);
    expect(rows[0][1]).to.equal("'=1+1");
    expect(await user.runCode()).to.deep.equal(labels);
    const model = load(await user.saved('Model'));
    expect(String(model.predictOne({ income: 5e4, visits: 30, basket: 0, plan: 'solo' }))).to.equal(
      labels[1],
    );
    const plot = PNG.sync.read(readFileSync(await user.save('Plot')));
    expect(new Set(new Uint32Array(plot.data.buffer)).size).to.be.above(100);

    await user.page.getByLabel('Across').selectOption({ index: 3 });
    expect(await user.text('#plot-caption')).to.contain('Not drawn: 30 rows with a gap');
    await user.choose('[name=gaps]', 'drop');
    expect(await user.text('#plot-caption')).to.equal(
      '270 rows in 5 columns. Left out: 30 rows with empty cells.',
    );
    const [, ...again] = cellsOf(await user.saved('Labelled rows'));
    expect(again.map((row) => row[7] === '')).to.deep.equal(again.map((_, i) => i % 10 === 0));

    for (const method of ['FuzzyCMeans', 'MeanShift']) {
      await user.choose('#points-method', method);
      expect(await user.text('#warnings')).to.contain('uses "plan" only to describe its clusters');
      const found = cellsOf(await user.saved('Labelled rows'))
        .slice(1)
        .map((row) => row[7]);
      expect(await user.runCode()).to.deep.equal(found.filter(Boolean));
    }
    await user.choose('#points-method', 'KMeans');
    await user.tick('[name=standardize]', false);
    expect(await user.text('#warnings')).to.match(
      /"income" spreads .* tick “Scale the columns alike”/,
    );
  });

  it('shows all three groups of 9,000 rows that cycle through them', async () => {
    const user = await visit();
    await user.choose('#points-method', 'KMeans');
    await user.page.check('#search');
    await user.fill('#most', '3');
    const rows = Array.from({ length: 9000 }, (_, i) => [
      10 * (i % 3) + bell(i, 0),
      10 * (i % 3) + bell(i, 1),
    ]);
    await user.drop('cycle.csv', rows.join('\n'));
    expect(await user.text('#plot-caption')).to.contain(
      '9,000 rows in 2 columns. All are fitted, and a random 3,000',
    );
    expect(await user.hues()).to.equal(3);
    expect(await user.text('#warnings')).to.contain('To try more, raise “Most clusters”.');
  });

  it('says that it guessed an encoding, until one is chosen', async () => {
    const user = await visit();
    const rows = Array.from({ length: 50 }, (_, i) => `${bell(i, 0)};${bell(i, 1)}\n`).join('');
    await user.drop('ru.csv', Buffer.from(`\xc2\xe5\xf1;\xd0\xee\xf1\xf2\n${rows}`, 'latin1'));
    expect(await user.text('#warnings')).to.match(/read as Windows-1252.* choose its “Encoding”/);
    await user.choose('[name=encoding]', 'Windows-1251');
    expect(await user.texts('#preview th')).to.deep.equal(['Вес', 'Рост']);
    expect(await user.text('#warnings')).to.not.contain('Windows');
  });

  it('says what else to try if one cluster fits best', async () => {
    const user = await visit();
    await user.drop('few.csv', 'a,b\n1,2\n3,5\n9,1\n');
    expect(await user.text('#warnings')).to.match(/One cluster fits best.* simpler “Covariance”/);
  });

  it('fits a single column, and words alone', async () => {
    const user = await visit();
    await user.drop(
      'one.csv',
      Array.from({ length: 200 }, (_, i) => 20 * (i % 2) + bell(i, 0)).join('\n'),
    );
    expect(await user.text('#plot-caption')).to.equal(
      '200 rows in 1 column. Their heights are random.',
    );
    expect(await user.hues()).to.equal(2);
    await user.drop('survey.csv', `tea,pet,town\n${'yes,cat,Bonn\nno,dog,Kiel\n'.repeat(20)}`);
    expect(await user.count('#profiles > li')).to.equal(2);
    await user.choose('#points-method', 'KMeans');
    expect(await user.text('#error')).to.contain('Only a Gaussian mixture fits categories');
    await user.expectNoResult();
  });

  it('asks through its own controls where the reader is in doubt', async () => {
    const user = await visit();
    await user.drop('doubt.csv', '2019;2020;2021\n1,234;2;3\n3;4;5\n5;-999;1\n7;x;2\n');
    expect(await user.text('#error')).to.match(
      /could be the header or a row\. Say which with “Header”\.$/,
    );
    await user.expectNoResult();
    // The message has unfolded the controls, or these would wait for them in vain.
    await user.choose('[name=header]', 'yes');
    expect(await user.text('#error')).to.contain(
      '1234 with a point as the “Decimal mark” and 1.234 with a comma.',
    );
    await user.choose('[name=decimal]', ',');
    expect(await user.text('#error')).to.match(
      /line 5, column 2 .*add it to “Marks of an empty cell”/,
    );
    await user.fill('[name=na]', '-999, x');
    expect(await user.text('#error')).to.equal('');
    expect(await user.texts('#preview td:nth-child(2)')).to.deep.equal(['2', '4', '–', '–']);
    await user.click('.picker >> text=None');
    expect(await user.text('#status')).to.equal('Choose a column to fit.');
    await user.expectNoResult();
  });

  it('keeps the table and its choices when a wrong file, or another table, is dropped', async () => {
    const user = await visit();
    await user.drop('first.csv', 'a,b,c\n1,2,9\n2,1,8\n8,9,2\n9,8,1\n');
    await user.role('c', 'unused');
    for (const [name, content, message] of [
      ['cup.png', readFileSync('samples/coffee.png'), 'Open it on the Picture tab'],
      ['pairs.txt', 'a cat ||| un chat\na dog ||| un chien\n', 'pairs.txt has no rows of numbers.'],
      ['book.xlsx', 'PK\x03\x04\0\0\0\0\x08\0abc', 'book.xlsx is not text'],
      [
        'cut.parquet',
        readFileSync('test/fixtures/files/vectors.parquet').subarray(0, -9),
        'cut short',
      ],
    ]) {
      await user.drop(name, content);
      expect(await user.text('#refusal')).to.contain(message);
      expect(await user.text('#plot-caption')).to.equal('4 rows in 2 columns.');
    }
    await user.drop('second.csv', 'x\n1\n5\n2\n');
    expect(await user.text('#refusal')).to.equal('');
    await user.choose('#points-source', 'first.csv');
    expect(await user.texts('#preview th')).to.deep.equal(['a', 'b']);
  });
});
