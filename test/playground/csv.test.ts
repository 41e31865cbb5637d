import { expect } from 'chai';
import { readColumns } from '../../playground/src/points/csv.js';
import { expectRejection } from '../support/expect.js';

const read = (text) => readColumns(new File([text], 'table.csv'));

describe("the playground's CSV reader", () => {
  const forms = {
    'a clean file': 'a,b\n1.5,2\n3,4.25\n',
    'mixed line ends and a byte-order mark': '\ufeffa,b\r\n1.5,2\n3,4.25\r',
    'a title': 'Report, 2026\n\n"Sizes"\na,b\n1.5,2\n3,4.25',
    'semicolons and decimal commas': 'a;b\n1,5;2\n3;4,25\n',
    'a row of units': 'a,b\nkg,(cm)\n1.5,2\n3,4.25\n',
    'a first row with an empty cell': 'a,b\n7,\n1.5,2\n3,4.25\n',
    tabs: 'a\tb\n1.5\t2\n3\t4.25\n',
  };
  for (const [form, text] of Object.entries(forms)) {
    it(`reads ${form}`, async () => {
      expect(await read(text)).to.deep.equal([
        { name: 'a', values: [1.5, 3] },
        { name: 'b', values: [2, 4.25] },
      ]);
    });
  }

  it('keeps names that are also units', async () => {
    expect((await read('m,s\n1,2\n3,4\n')).map(({ name }) => name)).to.deep.equal(['m', 's']);
  });

  it('does not take a row with a missing number for a header', async () => {
    for (const first of ['7,', '7,NA', 'NA,NA']) {
      const columns = await read(`${first}\n1,2\n3,4\n`);
      expect(columns.map(({ name }) => name)).to.deep.equal(['Column 1', 'Column 2']);
    }
  });

  it('does not guess what the comma of 1,234 means', () =>
    expectRejection(read('a;b\n1,234;2\n3;4\n'), 'Error', /decimals or thousands/));
});
