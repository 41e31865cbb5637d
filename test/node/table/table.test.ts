import { expect } from 'chai';
import { openDataFile } from '../../../src/node/cli/data-files.js';
import { csvOf, useFolder } from '../../support/command.js';
import { expectRejection } from '../../support/expect.js';
import { COLUMNS, FORMS, HEADERLESS, VALUES } from '../../support/table-forms.js';

describe('the table reader', () => {
  const folder = useFolder();
  async function read(content, options = {}) {
    const table = await openDataFile(folder.write('t.csv', content), options);
    const values = Array.from((await table.load()).data);
    return { values, columns: table.columns, omissions: table.omissions };
  }
  const valuesOf = async (content, options) => (await read(content, options)).values;
  const refuses = (content, message, options?) =>
    expectRejection(read(content, options), 'InputError', message);

  for (const [title, [content, ...leftOut]] of Object.entries(FORMS)) {
    it(`reads ${title}`, async () => {
      const { omissions, ...table } = await read(content);
      expect(table).to.deep.equal({ values: VALUES.flat(), columns: COLUMNS });
      expect(omissions).to.have.members(['name (text)', ...leftOut]);
    });
  }

  it('reads a table with no header', async () => {
    const table = await read(HEADERLESS);
    expect(table).to.deep.include({ values: VALUES.flat(), columns: ['column2', 'column3'] });
  });

  for (const [content, columns, values] of [
    ['length\ncm\n1\n2\n', ['length'], [1, 2]],
    ['Survey\nlength\n(furlongs)\n1\n2\nSource: us\n', ['length'], [1, 2]],
    ['Survey\nlength\n1\n2\n', ['length'], [1, 2]],
    ['speed,age\nm/s,years\n1,2\n', ['speed', 'age'], [1, 2]],
    ['Survey, final\nspeed,age\n1,2\n', ['speed', 'age'], [1, 2]],
    ['Survey, final\n\nname,mass\na,1\n', ['mass'], [1]],
    ['Survey, final\n1,5;2\n3,5;4\n', ['column1', 'column2'], [1.5, 2, 3.5, 4]],
    ['name,mass\n,kg\na,1\n', ['mass'], [1]],
    [',0,1\n0,5,6\n1,7,8\n', ['0', '1'], [5, 6, 7, 8]],
    ['# x y\n1e0 2e0\n', ['x', 'y'], [1, 2]],
    ['x,list\n1,10;20;30\n2,11;21;31\n', ['x'], [1, 2]],
    ['id,x\nCHF01, $-  \nCHF02,R$ 2\n', ['x'], [0, 2]],
    ['1,2,3\n4.5,7,6\n', ['column1', 'column2', 'column3'], [1, 2, 3, 4.5, 7, 6]],
  ]) {
    it(`finds the columns of ${JSON.stringify(content)}`, async () => {
      expect(await read(content)).to.deep.include({ columns, values });
    });
  }

  it('keeps the spaces inside a quoted cell', async () => {
    const cells = ['a, "b", ', '" "', 'c,\n "d"\n ', ' '];
    const rows = cells.map((cell) => [1, `"${cell.replaceAll('"', '""')}"`]);
    const table = await openDataFile(folder.write('t.csv', csvOf(rows, ', ')), {});
    const { value } = await table.batches().next();
    expect(value.rows.map((row) => row.cells[1])).to.deep.equal(cells);
  });

  const AMBIGUOUS = [
    ['x\ty\n1.500\t2\n950\t3\n', /1\.5 with .* and 1500/, { decimal: ',' }, [1500, 2, 950, 3]],
    ['Title\nx\n1.200,5\n', /--decimal ,.*--delimiter ,/, { decimal: ',' }, [1200.5]],
    ['1,5\n2\n3,5\n', /--decimal ,.*--delimiter ,/, { decimal: ',' }, [1.5, 2, 3.5]],
    ['at,400,410,420\na,3,2,1\n', /line 1 counts columns/, { header: true }, [3, 2, 1]],
    ['at,2019,2020\na,1950,5\n', /line 1 counts columns/, { header: true }, [1950, 5]],
    ['x;y\n1,500;2\n', /line 2, column 1 \(x\).*--decimal/, { decimal: ',' }, [1.5, 2]],
    ['x;y\n1.500;2\n', /1\.5 with "--decimal \." and 1500/, { decimal: ',' }, [1500, 2]],
    ['x\n1,5\n2,5\n', /--decimal ,.*--delimiter ,/, { decimal: ',' }, [1.5, 2.5]],
    [
      'x\n1,5\n2,5\n',
      /--decimal ,.*--delimiter ,/,
      { delimiter: ',', header: false },
      [1, 5, 2, 5],
    ],
    ['2019,2020\n1.5,2\n', /line 1 counts columns or years/, { header: true }, [1.5, 2]],
    ['0,1\n1.5,2\n', /--header or --no-header/, { header: false }, [0, 1, 1.5, 2]],
    [
      'x,2,3\n1,2,3\n4,5,6\n',
      /line 1 mixes numbers and words/,
      { header: true },
      [1, 2, 3, 4, 5, 6],
    ],
    ['"Best" yet\nx,y\n1,2\n', /line 1: a quote/, { skip: 1 }, [1, 2]],
  ];
  for (const [content, message, options, values] of AMBIGUOUS) {
    it(`asks about ${JSON.stringify(content)}, and takes ${JSON.stringify(options)}`, async () => {
      await refuses(content, message);
      expect(await valuesOf(content, options)).to.deep.equal(values);
    });
  }

  for (const cell of ['', 'NA', 'n/a', 'NaN', '#N/A', '?']) {
    it(`takes ${JSON.stringify(cell)} for a missing value`, async () => {
      const content = `note,x,y\n"two\nlines",1,2\n\na,3,${cell}\nb,5,6\n`;
      await refuses(content, /line 5, column 3 \(y\).*--missing drop/);
      const { values, omissions } = await read(content, { missing: 'drop' });
      expect(values).to.deep.equal([1, 2, 5, 6]);
      expect(omissions).to.contain('1 row with missing cells');
    });
  }

  for (const odd of ['1O', 'inf', '#DIV/0!', 'about 5', '５', '0x1f']) {
    it(`gives the place of the odd cell ${odd}, wherever it is`, async () => {
      for (const header of [['x'], ['w', 'x']]) {
        for (const line of [2, 3, 1500]) {
          const rows = [header, ...Array.from({ length: 1499 }, () => header.map(() => '1.5'))];
          rows[line - 1][header.length - 1] = odd;
          const place = `line ${line}, column ${header.length} \\(x\\): .* is not a number`;
          await refuses(csvOf(rows), new RegExp(place), { missing: 'drop' });
        }
      }
    });
  }

  it('finds numbers in a column that starts empty', async () => {
    const content = `x,y\n${'1,\n'.repeat(3000)}2,3\n`;
    expect(await valuesOf(content, { missing: 'drop' })).to.deep.equal([2, 3]);
  });

  it('finds the delimiter under a long header, or a long skipped preamble', async () => {
    const names = Array.from({ length: 700 }, (_, d) => `${'long'.repeat(25)}${d}`);
    const row = names.map((_, d) => d + 0.5);
    expect(await valuesOf(csvOf([names, row]))).to.deep.equal(row);
    const content = `${'gain,2\n'.repeat(200)}x;y\n1,5;2\n`;
    expect(await valuesOf(content, { skip: 200 })).to.deep.equal([1.5, 2]);
  });

  it('reads rows and line ends that straddle its blocks', async () => {
    const rows = Array.from({ length: 30_000 }, (_, i) => [`"é\r\n${'x'.repeat(i % 7)}"`, i]);
    const content = csvOf([['note', 'i'], ...rows]).replace(/(?<!\r)\n/g, '\r\n');
    expect(await valuesOf(content)).to.deep.equal([...rows.keys()]);
    await refuses(`${content}a,oops\r\nb,1\r\n`, /line 60002, column 2/);
  });

  it('chooses columns by name, number and range', async () => {
    const content = 'a,b,c,d,d\n1,2,3,4,5\n';
    const columns = ['D_2', '3', '1-2'];
    expect(await valuesOf(content, { columns })).to.deep.equal([5, 3, 1, 2]);
    await refuses(content, /no column "cc"\. Did you mean c\?/, { columns: ['cc'] });
    expect(await valuesOf('x,"y, kg"\n1,2\n', { columns: ['y', 'kg', 'x'] })).to.eql([2, 1]);
    await refuses(content, /names a twice/, { columns: ['a', '1'] });
  });

  it('numbers the copies of a name, round those that are taken', async () => {
    const { columns } = await read('x,x_3,x,x,x\n1.5,2,7,4,5\n');
    expect(columns).to.deep.equal(['x', 'x_3', 'x_2', 'x_4', 'x_5']);
  });

  it("finds a model's columns by name, or without a header by place", async () => {
    expect(await valuesOf('y,z,x\n1,2,3\n', { needs: ['x', 'y'] })).to.deep.equal([3, 1]);
    expect(await valuesOf('7,8,9\n', { needs: ['column3', 'column1'] })).to.deep.equal([9, 7]);
    expect(await valuesOf('a,8,9\nb,6,7\n', { needs: ['x', 'y'] })).to.deep.equal([8, 9, 6, 7]);
  });

  it('reads a named encoding', async () => {
    const content = Buffer.from([0xe2, 0xe5, 0xf1, 10, 49, 10]);
    expect((await read(content, { encoding: 'windows-1251' })).columns).to.deep.equal(['вес']);
    await refuses(content, /--encoding morse is unknown/, { encoding: 'morse' });
  });

  it('says why a file is no table', async () => {
    await refuses('', /is empty/);
    await refuses('x,y\n', /no rows of numbers/);
    await refuses('x,y\n1,2\n3,4,5\n6,7\n', /line 3 has 3 cells, but the table has 2/);
    await refuses('x,y\n1,2\n"3,4\n5,6\n', /line 3: a quote opens a cell/);
    await refuses('x,y\n1,2\n3,4\n1O,\n', /line 4, column 1 \(x\): "1O" is not a number/);
    await refuses('name,x\na,1,5\nb,2,5\n', /line 1 has 2 names, but the rows have 3/);
    await refuses('x,y\n1,1e200\n', /column 2 \(y\): "1e200" is too large/);
    await refuses(csvOf([Array(4097).fill(0.5)]), /4097 numeric columns. Choose up to 4096/);
    await refuses(FORMS.gzip[0].subarray(0, 40), /damaged gzip/);
    await refuses(Buffer.from('504b03041400000008000000210000000000', 'hex'), /not text/);
  });
});
