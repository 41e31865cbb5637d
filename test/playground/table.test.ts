import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { readTable } from '../../playground/src/points/table.js';
import { expectRejection } from '../support/expect.js';
import { COLUMNS, FORMS, VALUES } from '../support/table-forms.js';

const read = (content) => readTable(new File([content], 'table.csv'));

describe('a CSV file in the playground', () => {
  for (const [title, [content]] of Object.entries(FORMS).filter(([form]) => form !== 'gzip')) {
    it(`may have ${title}`, async () => {
      const columns = COLUMNS.map((name, d) => ({ name, values: VALUES.map((row) => row[d]) }));
      expect((await read(content)).columns).to.deep.equal(columns);
    });
  }

  it('comes with what was decided', async () => {
    const { description } = await read('Sizes\nname;a;b\nx;1,5;2\n# new\ny;3;4\n');
    expect(description).to.equal(
      'Read as UTF-8, with semicolons between cells, decimal commas and the header in line 2. ' +
        'Left out: 1 line above line 2, name (text), 1 comment line.',
    );
  });

  it('has a gap for any cell without a number', async () => {
    const { columns } = await read('a,b\n1,2\n3,oops\n4,\n5,6\n');
    expect(columns[1].values).to.deep.equal([2, NaN, NaN, 6]);
  });

  it('does not guess what the comma of 1,234 means', () =>
    expectRejection(read('a;b\n1,234;2\n3;4\n'), 'Error', /decimals or for thousands.*gpu-em/));
});

describe('a typed table in the playground', () => {
  const fileOf = (name, end?) =>
    new File([readFileSync(`test/fixtures/files/${name}`).subarray(0, end)], name);

  for (const ending of ['npy', 'parquet', 'arrow', 'jsonl']) {
    it(`may be a .${ending}, and is refused if it is cut short`, async () => {
      const { columns } = await readTable(fileOf(`vectors.${ending}`));
      expect(columns.map(({ values }) => values.length)).to.deep.equal(Array(8).fill(20));
      expect(columns[1].values[19]).to.be.closeTo(0.92369205, 1e-6);
      const cut = readTable(fileOf(`vectors.${ending}`, -9));
      await expectRejection(cut, 'InputError', /vectors.*(cut short|claims)/);
    });
  }
});
