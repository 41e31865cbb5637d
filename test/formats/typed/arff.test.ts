import { expect } from 'chai';
import { useFolder } from '../../support/command.js';
import { expectRejection } from '../../support/expect.js';
import { readTable } from '../../support/typed-files.js';

const HEADER = `% It's a comment
@Relation 'two rows'
@attribute 'petal length' real [0, 9]
@ATTRIBUTE\tkind\t{'a, b',c}
@attribute day date "yyyy-MM-dd HH:mm"
@attribute n INTEGER % of petals

@data
`;

describe('ARFF tables', () => {
  const folder = useFolder();
  const read = (text, options = {}) => readTable(folder.write('rows', text), options);
  const refuses = (text, message) => expectRejection(read(text), 'InputError', message);

  it('reads the declared numbers of blobs.arff', async () => {
    const { rows, columns } = await readTable('test/fixtures/files/blobs.arff');
    expect([rows.length, rows[1], columns]).to.deep.equal([30, [2.5, 8.25], ['x', 'y']]);
  });

  for (const [title, data] of Object.entries({
    'quotes and escapes': `1.5,'a, b',"2020-01-02 10:00",2\n'0','it\\'s 5%',?,-3e1\n`,
    'spaces, tabs and comments': '1.5 , c , ? , 2 % one\n% none\n\n0\tc\t?\t-30,\r\n%',
    'sparse rows': "{0 1.5, 1 'a, b', 3 2}\n{3 -30}\n",
  })) {
    it(`reads ${title}`, async () => {
      const { rows, columns, omissions } = await read(HEADER + data);
      expect([rows.flat(), columns]).to.deep.equal([
        [1.5, 2, 0, -30],
        ['petal length', 'n'],
      ]);
      expect(omissions).to.deep.equal(['kind (nominal)', 'day (times)']);
    });
  }

  it("takes the rows' weights from their braces", async () => {
    const { rows, sampleWeight } = await read(`${HEADER}1,c,?,2,{5}\n{0 3}, {0.5}\n{}\n`);
    expect([rows.flat(), [...sampleWeight]]).to.deep.equal([
      [1, 2, 3, 0, 0, 0],
      [5, 0.5, 1],
    ]);
  });

  it('gives the line of what is wrong', async () => {
    await refuses(`${HEADER}1,c,?,?\n`, /line 9: n is missing/);
    await refuses(`${HEADER}1,c,?,2\n1,c,2\n`, /line 10 has 3 values for 4 attributes/);
    await refuses(`${HEADER}one,c,?,2\n`, /line 9: petal length is "one", which is not a number/);
    await refuses(`${HEADER}{4 1}\n`, /line 9 has the index "4", but the last is 3/);
    await refuses(`${HEADER}{0 1, 3\n`, /line 9 must be pairs/);
    await refuses(HEADER.replace('INTEGER', 'relational'), /line 6 has the type "relational"/);
    await refuses(HEADER.replace('@data', ''), /has no @data line/);
  });
});
