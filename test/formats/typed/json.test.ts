import { expect } from 'chai';
import { useFolder } from '../../support/command.js';
import { expectRejection } from '../../support/expect.js';
import { readTable, VECTORS } from '../../support/typed-files.js';

const RECORDS = VECTORS.map(([x, y, z]) => ({ x, note: 'a "{[\\', y, z }));
const linesOf = (records, space = 0) =>
  records.map((one) => `${JSON.stringify(one, null, space)}\n`).join('');

describe('JSON tables', () => {
  const folder = useFolder();
  const read = (text, options = {}, name = 'rows') => readTable(folder.write(name, text), options);
  const refuses = (text, message) =>
    expectRejection(read(text, {}, 'a.json'), 'InputError', message);

  for (const [title, text] of Object.entries({
    'JSON Lines': linesOf(RECORDS),
    "Windows's mark and line ends, and blank lines": `\ufeff${linesOf(RECORDS).replaceAll('\n', '\r\n\r\n')}`,
    'indented records, as jq prints them': linesOf(RECORDS, 2),
    'a list on one line': JSON.stringify(RECORDS),
    'an indented list': JSON.stringify(RECORDS, null, '\t'),
    'keys in changing order': linesOf(
      RECORDS.map(({ x, y, z }) => (x % 2 ? { z, y, x } : { x, y, z })),
    ),
    'a few numbers in quotes': linesOf(RECORDS).replace('"y":1.5', '"y":"1.5"'),
    'all numbers in quotes': linesOf(VECTORS.map((vector) => ({ vector: vector.map(String) }))),
    'a code in quotes beside bare numbers': linesOf(
      RECORDS.map((one) => ({ zip: '01234', ...one })),
    ),
    'lists that are text, as from CSV': linesOf(
      VECTORS.map((vector, id) => ({ id, text: 'a', vector: `[${vector.join(' ')}]` })),
    ),
    'an embedding beside numbers': linesOf(VECTORS.map((vector, id) => ({ id, vector }))),
  })) {
    it(`reads ${title}`, async () => expect((await read(text)).rows).to.deep.equal(VECTORS));
  }

  it('reads rows that are lists, in a file named as JSON', async () => {
    for (const text of [JSON.stringify(VECTORS), linesOf(VECTORS)]) {
      const { rows, columns } = await read(text, {}, 'a.json');
      expect([rows, columns]).to.deep.equal([VECTORS, ['column1', 'column2', 'column3']]);
    }
  });

  it('reads records across many blocks, and a key that comes late', async () => {
    const many = Array.from({ length: 9000 }, (_, x) => ({
      x,
      text: 'a'.repeat(30),
      ...(x === 8999 && { late: 'b' }),
    }));
    const { rows, omissions } = await read(JSON.stringify(many, null, 1));
    expect(rows.flat()).to.deep.equal(many.map(({ x }) => x));
    expect(omissions).to.deep.equal(['text (text)', 'late (text)']);
  });

  it("takes null, Python's NaN, a mark and an absent key for missing", async () => {
    const text = '{"x":1,"s":"NaN"}\n{"x":null}\n{"x": NaN}\n{"x":"n/a"}\n{}\n{"x":2}\n';
    expect((await read(text, { missing: 'drop' })).rows).to.deep.equal([[1], [2]]);
    await refuses(text, /line 2: x is missing.*--missing drop/);
  });

  it('tells an embedding with a wrong row from lists of any length', async () => {
    const lists = (...lengths) =>
      linesOf(lengths.map((length, id) => ({ id, v: Array(length).fill(1) })));
    await refuses(lists(2, 3, 3), /line 1: v has 2 numbers, but in other rows it has 3/);
    expect((await read(lists(1, 2, 3))).omissions).to.deep.equal(['v (lists of unequal length)']);
  });

  it('warns if other columns could be meant, and only then', async () => {
    const warningsOf = async (...records) => (await read(linesOf(records))).warnings.join();
    expect(await warningsOf({ doc_id: 1, v: [1, 2] })).to.equal('');
    expect(await warningsOf({ mass: 1.5, box: [1, 2] })).to.match(/not mass.*--exclude box/);
    expect(await warningsOf({ id: 1, data: { v: [1, 2] } })).to.match(/only id is used/);
    const ragged = [[1], [1, 2], [1, 2, 3]].map((v) => ({ x: 1.5, v }));
    expect(await warningsOf(...ragged)).to.match(/v is left out.* lists of 2 numbers and of 1/);
  });

  it('reads weights, and refuses one below 0', async () => {
    const weighted = (w) =>
      read(
        linesOf([
          { x: 1, w: 2 },
          { x: 2, w },
        ]),
        { sampleWeight: 'w' },
      );
    expect([...(await weighted(0)).sampleWeight]).to.deep.equal([2, 0]);
    await expectRejection(weighted(-1), 'InputError', /line 2: w is -1/);
  });

  it('gives the line of what is wrong', async () => {
    await refuses('{"x":1}\n{"x":2,}\n', /line 2 has a record that is not valid JSON/);
    await refuses('{"x":1}\n{"x":2\n{"x":3}\n', /line 2 starts a record that does not end/);
    await refuses('[{"x":1},\n{"x":2}', /line 2 leaves its list open/);
    await refuses('{"x":1}\ndone\n', /line 2 has "done" outside any record/);
    await refuses('{"x":1}\n{"x":2}\n{"x":"many"}\n', /line 3: x is "many", which is not a number/);
    await refuses('{"x":{"0":1,"1":2}}', /one JSON object.*orient='records'/);
    await refuses('{"count":2,"data":[{"x":1},{"x":2}]}', /one JSON object/);
    await refuses('// rows\n{"x":1}\n', /line 1 has "\/\/ rows" outside any record/);
    await refuses('[]', /has no rows/);
  });
});
