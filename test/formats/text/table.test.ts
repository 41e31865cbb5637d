import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { expectRejection } from '../../support/expect.js';
import { readTable } from '../../support/text-tables.js';

const DROP = { missing: 'drop' };
const refuses = (text, message, options?) =>
  expectRejection(readTable(text, options), 'InputError', message);
const embedding = (length) => Array.from({ length }, (_, item) => `embedding[${item}]`);
const unnamed = (length) => Array.from({ length }, (_, d) => `column${d + 1}`);

/** Each case is a text, its names, its numbers, and any options. None may draw a warning. */
function reads(cases) {
  for (const [title, [text, names, values, options]] of Object.entries(cases)) {
    it(`reads ${title}`, async () => {
      const table = await readTable(text, options);
      expect([table.names.join(' '), table.rows.flat()]).to.deep.equal([names, values]);
      expect(table.warnings).to.deep.equal([]);
    });
  }
}

describe('a text table', () => {
  describe('in the manner of a real source', () => {
    const years = ['2011', '2012', '2013', '2014', '2015', '2016'];
    const levels = ['north_lo', 'north_hi', 'south_lo', 'south_hi'];
    for (const [file, options, names, length, lastRow] of [
      ['average-is-a-class.csv', {}, ['x', 'y'], 30, [20.41, 9.09]],
      ['years-under-titles.csv', DROP, years, 12, [137130, 137261]],
      ['years-under-titles.csv', { header: true }, years, 12, [137130, 137261]],
      ['short-header.csv', {}, ['length', 'wait'], 10, [2.25, 87]],
      ['short-header.csv', { header: true }, ['length', 'wait'], 10, [2.25, 87]],
      ['two-level-header.csv', {}, levels, 40, [1.5, 1.25]],
      ['colon-for-missing.tsv', DROP, ['spring', 'autumn'], 9, [103, 99]],
      ['comments.txt', {}, unnamed(3), 30, [2019, 353.75]],
      ['doubled-tab.txt', {}, unnamed(4), 20, [31.5, 4.8100000000000005]],
      ['doubled-tab.txt', { delimiter: ' ' }, unnamed(4), 20, [31.5, 4.8100000000000005]],
      ['list-cells.csv', {}, embedding(4), 12, [0.05, 1.0257]],
      ['vectors-numpy-cells.csv', {}, embedding(8), 20, [0.00693274, 0.92369205]],
    ] as const) {
      it(`is read from ${file} with ${JSON.stringify(options)}`, async () => {
        const text = new TextDecoder().decode(readFileSync(`test/fixtures/tables/${file}`));
        const table = await readTable(text, options);
        const complete = table.rows.filter((row) => !row.includes(NaN));
        expect([table.names, complete.length]).to.deep.equal([names, length]);
        expect(complete.at(-1).slice(0, 2)).to.deep.equal(lastRow);
      });
    }
  });

  describe('with a header that starts like a comment', () => {
    reads({
      'a sign alone': ['#\n7\n2.5\n', '#', [7, 2.5]],
      'signs and no letter': ['#|%\n7|2.5\n', '# %', [7, 2.5]],
      'a share between spaces': ['% x y\n7 2.5 1\n', '% x y', [7, 2.5, 1]],
      'a sign over row names': ['# x y\nAnn 7 2.5\nBo 3 1\n', 'x y', [7, 2.5, 3, 1]],
      'a year between spaces': ['#id 2019 x\n7 2.5 1\n', '#id 2019 x', [7, 2.5, 1]],
      'a year after a comma and a space': ['#, 2020, x\n7, 2.5, 1\n', '# 2020 x', [7, 2.5, 1]],
      'a title above it': ['Report, final\n%, x, y\n7, 2.5, 1\n', '% x y', [7, 2.5, 1]],
      'a title above one column': ['Report\n% share\n7\n2.5\n', '% share', [7, 2.5]],
      'no comment under a name for one': ['x\n# a note\n7\n2.5\n', 'x', [7, 2.5]],
      'a name like a list': [
        '#,x,"[0, 1]"\n7,2.5,"[1, 2]"\n',
        '# x',
        [7, 2.5],
        { columns: ['1-2'] },
      ],
      'no unit for one': ['x\n%\n7\n2.5\n', 'x', [7, 2.5]],
      'no row of units for one': ['x, at, y\n%, , kg\n7, a, 2.5\n', 'x y', [7, 2.5]],
      'labels like it': ['% x y\n"# 1" 7 2.5\n#2 3 1\n', 'x y', [7, 2.5, 3, 1]],
      'a title above it, between spaces': ['My report\n#id x y\n7 2.5 1\n', '#id x y', [7, 2.5, 1]],
      'no comment under the header of R for one': [
        'x y\n% a b\n1 7 2.5\n2 3 1\n',
        'x y',
        [7, 2.5, 3, 1],
      ],
      'commas that only it shows': [
        '% share,n\n28,10 kg\n19,5 kg\n',
        '% share',
        [28, 19],
        { exclude: ['n'] },
      ],
      'a sign over lists': ['# x y\n"(1, 2)" 7 2.5\n', 'x y', [7, 2.5], { columns: ['2-3'] }],
      'no rule for one': ['#----\n7\n2.5\n', 'column1', [7, 2.5]],
      'no last line of a comment for one': [
        '% a\n% b c\n7 2.5 1\n',
        'column1 column2 column3',
        [7, 2.5, 1],
      ],
    });
  });

  describe('with odd cells', () => {
    const stars = 'a,*,7\nb,**,2\n';
    reads({
      'stars as text': [`at,stars,x\n${stars}`, 'x', [7, 2]],
      'stars above a total': [`at,stars,x\n${stars}Total,3,9\n`, 'x', [7, 2]],
      'stars above a far total': [
        `at,stars,x\n${stars.repeat(600)}Total,1800,5400\n`,
        'x',
        Array(600).fill([7, 2]).flat(),
      ],
      'stars and a word above a total': [
        `at,stars,x\n${stars}c,new,1\nTotal,3,10\n`,
        'x',
        [7, 2, 1],
      ],
      'a Total under a class called total': [
        'at,x\ntotal,7\ngood,2\ntotal,1\nb,4\nTotal,14\n',
        'x',
        [7, 2, 1, 4],
      ],
      'stars under a year': [`at,2019,x\n${stars}`, 'x', [7, 2]],
      'labels that all start like comments': ['% rural, 19\n% urban, 18\n', 'column2', [19, 18]],
      'years and a gap under a repeated name': [
        's,s\n?,1990\n3,4\n',
        's s_2',
        [NaN, 1990, 3, 4],
        DROP,
      ],
      'a name that starts with a digit, above units': ['1st,x\nkg,m\n7,2.5\n', '1st x', [7, 2.5]],
      'years under a row with a gap': [
        'at,2020,x\na,NA,5\nb,1999,2004\nc,3,4\n',
        '2020 x',
        [NaN, 5, 1999, 2004, 3, 4],
        { ...DROP, header: true },
      ],
    });
  });

  describe('with comments', () => {
    const long = '# See "a, "b, 12\n'.repeat(1200);
    reads({
      'them above, among and below': ['# a\nx,y\n1,2\n#b,c\n3,4\n# d\n', 'x y', [1, 2, 3, 4]],
      'other signs': ['% a\n// b\nx y\n1 2\n% 5 6\n', 'x y', [1, 2]],
      'a row that was commented out': ['x,y\n1,2\n#3,4\n', 'x y', [1, 2]],
      'more than a sample holds, with odd quotes': [`${long}x,y\n1,2\n# c,"d\n`, 'x y', [1, 2]],
      'names in the last of them': ['# made here\n# x y\n#\n1.5 2\n', 'x y', [1.5, 2]],
      'names above units': ['#x y z\n#s m/s hPa\n1.5 2 7\n', '#x y z', [1.5, 2, 7]],
      'a column called #': ['#,x\n1,2.5\n', '# x', [1, 2.5]],
      'a column called # beside years': ['#,at,2019,2020\n1,a,2.5,7\n', '# 2019 2020', [1, 2.5, 7]],
      'one that ends in a year': ['# Made here, 2019\n1.5,2\n', 'column1 column2', [1.5, 2]],
      'labels that start like them': ['c,x\n#f80,1\n#08f,2\n', 'x', [1, 2]],
      'a unit that starts like them': ['x,y\n%,kg\n1,2\n', 'x y', [1, 2]],
      'the like inside a cell': ['t,x\n"a\n# b",1\n"c\n# d",2\n', 'x', [1, 2]],
    });

    it('counts them', async () => {
      const { omissions } = await readTable('# a b c\n# x y\n1.5 2\n# d\n');
      expect(omissions).to.deep.equal(['2 comment lines']);
    });

    it('warns of one that could be a row', async () => {
      const { rows, warnings } = await readTable('item,x\ncars,1\n# of vans,2\n');
      expect(rows).to.deep.equal([[1], [2]]);
      expect(warnings.join()).to.match(/^line 3 .* is read as data/);
    });
  });

  describe('between blanks', () => {
    reads({
      'tabs among spaces': ['x y\tz\n1.5 2.5\t3\n4\t 5 6\n', 'x y z', [1.5, 2.5, 3, 4, 5, 6]],
      'names that tabs line up': ['at\t\tx\nNew York\t1\nRome\t\t2\n', 'x', [1, 2]],
      'empty cells between tabs': [
        'x\ty\tz\n1\t\t3\n4\t5\n',
        'x y z',
        [1, NaN, 3, 4, 5, NaN],
        DROP,
      ],
      'an empty cell in quotes': ['s x\n"" 1\n"a  b" 2\n', 'x', [1, 2]],
      'decimal commas': ['x y\n1,5 2\n3,5 4\n', 'x y', [1.5, 2, 3.5, 4]],
    });

    it('asks about decimal commas without a header', () =>
      refuses('1,5 2,5\n3,5 4,5\n', /"1,5 2,5".*--delimiter space/));
  });

  describe('under a header', () => {
    const joined = 'a_lo a_hi';
    reads({
      "R's row names": ['"x","y"\n"Fiat",1.5,2\n"Saab",3,4\n', 'x y', [1.5, 2, 3, 4]],
      "R's row numbers after a filter": ['x\ty\n3\t1\t2\n7\t3\t4\n', 'x y', [1, 2, 3, 4]],
      'two levels': [',a,a\n,lo,hi\n0,1,2\n', joined, [1, 2]],
      'two named levels': ['area,a,a\nside,lo,hi\n3,1,2\n7,3,4\n', joined, [1, 2, 3, 4]],
      'two levels and a note': ['u,a,a\nv,lo,hi\n0,1,2\nSource: us\n', joined, [1, 2]],
      'two levels without an index': ['a,a\nlo,hi\n1,2\n', joined, [1, 2]],
      'two levels over a named index': [
        ',,a,a\n,,lo,hi\ng,h,,\nu,v,1,2\nu,w,3,4\n',
        joined,
        [1, 2, 3, 4],
      ],
      'two levels over a named index of numbers': [
        ',a,a\n,lo,hi\nk,,\n7,1,2\n3,3,4\n',
        joined,
        [1, 2, 3, 4],
      ],
      'three levels': [',a,a,a\n,u,u,v\n,x,y,x\n0,1,2,7\n', 'a_u_x a_u_y a_v_x', [1, 2, 7]],
      'years as the lower level': [
        ',a,a\nyear,2019,2020\ng,,\nu,1,2\nv,3,4\n',
        'a_2019 a_2020',
        [1, 2, 3, 4],
      ],
      'equal names over units': ['x,x\ncm,kg\n1,2\n', 'x x_2', [1, 2]],
      'years beside a name': ['at,1990,2000,2015\na,1,2,7\n', '1990 2000 2015', [1, 2, 7]],
      'years under a padded title': [
        'Source,us,\nat,2019,2020\na,1,2\nb,3,4\n',
        '2019 2020',
        [1, 2, 3, 4],
      ],
      'years beside a numeric column': ['area,2019,2020\n5,1,2\n', 'area 2019 2020', [5, 1, 2]],
      'years as data': ['at,from,to\na,1990,2000\nb,0,0\n', 'from to', [1990, 2000, 0, 0]],
    });

    it("does not take a title with a comma for R's header", async () => {
      await refuses(
        'Report, final\n1,1.5,5\n2,2.5,6\n7,3.5,9\n',
        /If it is a title, give --no-header/,
      );
    });

    it('asks whether whole numbers between commas have row names', async () => {
      const text = 'x,y\n1,5,3\n2,6,4\n';
      await refuses(text, /2 names, but the rows have 3.*row names, give --header/);
      expect((await readTable(text, { header: true })).rows.flat()).to.deep.equal([5, 3, 6, 4]);
    });
  });

  describe('with missing cells', () => {
    for (const mark of [':', ': c', '..', '...', '--', '***', 'n.a.', '(D)', '[x]']) {
      it(`knows the mark ${mark}`, async () => {
        const text = `x,y\n1,${mark}\n2,${mark}\n3,4\n`;
        await refuses(text, /line 2, column 2 \(y\): .* is a missing value/);
        expect((await readTable(text, DROP)).rows.flat()).to.deep.equal([1, NaN, 2, NaN, 3, 4]);
      });
    }
    const na = { ...DROP, na: ['MM', '-999'] };
    reads({
      'a word from --na, however often': [
        'x,y\n1,MM\n2,mm\n3,4\n',
        'x y',
        [1, NaN, 2, NaN, 3, 4],
        na,
      ],
      'a number from --na, however written': [
        'x;y\n1,5;-999,00\n2;3\n',
        'x y',
        [1.5, NaN, 2, 3],
        na,
      ],
      'no column that --na empties': ['x,y\n1,-999\n2,MM\n', 'x', [1, 2], na],
    });
  });

  describe('with footnotes', () => {
    for (const cell of ['1.5 p', '1.5*', '1.5 (a)', '1.5[2]', '1.5¹', '<1.5']) {
      it(`shows ${cell}, whether few or all cells are like it`, async () => {
        const shown = JSON.stringify(cell);
        const few = await readTable(`x,y\n1,2\n3,${cell}\n`).catch((error) => error);
        expect(few.message).to.contain(`line 3, column 2 (y): ${shown}`);
        const all = await readTable(`x,y\n1,${cell}\n3,${cell}\n`);
        expect(all.warnings.join()).to.contain(`y is left out`).and.to.contain(shown);
        const alone = await readTable(`at,y\na,${cell}\n`).catch((error) => error);
        expect(alone.message).to.contain(shown);
      });
    }
    reads({ 'no warning after --exclude': ['x,y\n1,2*\n', 'x', [1], { exclude: ['y'] }] });
  });

  describe('that ends in a sum', () => {
    for (const text of [
      'x,y\n1.5,2\n3,7\n4.5,9\n',
      'at,n,rate\na,10,.1\nb,20,.3\nc,5,.2\n,35,.2\n',
    ]) {
      it(`keeps the last row of ${JSON.stringify(text)}, with a warning`, async () => {
        const { rows, warnings } = await readTable(text);
        expect(warnings.join()).to.match(new RegExp(`^line ${rows.length + 1} .* sum of the rows`));
      });
    }
    reads({
      'no sum in a count': ['x\n1\n2\n3\n', 'x', [1, 2, 3]],
      'no sum in zeros and ones': ['x,y\n1,0\n0,0\n0,0\n1,0\n', 'x y', [1, 0, 0, 0, 0, 0, 1, 0]],
    });
  });

  describe('with lists', () => {
    for (const list of [
      '[1.5, -2, 3e-1]',
      '[ 1.5 -2.\n  0.3]',
      '(1.5, -2, 0.3)',
      '{1.5,-2,0.3}',
      '[[1.5, -2, 0.3]]',
      '[np.float32(1.5), np.float32(-2.0), np.float32(0.3)]',
      'array([ 1.5, -2. ,  0.3], dtype=float32)',
    ]) {
      const expected = ['v[0] v[1] v[2]', [1.5, -2, 0.3]];
      reads({
        [`${JSON.stringify(list)} beside text`]: [`t,v\n"a, b","${list}"\n`, ...expected],
        [`${JSON.stringify(list)} alone`]: [`v\n"${list}"\n`, ...expected],
      });
    }
    const both = 'user_id,age,v\n9,30,"[1, 2]"\n4,20,"[3, 4]"\n';
    reads({
      'them beside identifiers': [both, 'v[0] v[1]', [1, 2, 3, 4], { exclude: ['age'] }],
      'them beside 17.0': ['doc,v\n17.0,[1 2]\n20.0,[3 4]\n', 'v[0] v[1]', [1, 2, 3, 4]],
      'them with --columns': [
        both,
        'v[0] v[1] age',
        [1, 2, 30, 3, 4, 20],
        { columns: ['v', 'age'] },
      ],
      "a model's items": [both, 'v[1] age', [2, 30, 4, 20], { needs: ['v[1]', 'age'] }],
      'missing ones': [
        't,v\na,\nb,[1 nan]\nc,[3 4]\n',
        'v[0] v[1]',
        [NaN, NaN, 1, NaN, 3, 4],
        DROP,
      ],
    });

    it('leaves them out beside a measurement, and names --columns', async () => {
      const { names, warnings } = await readTable(both);
      expect(names).to.deep.equal(['user_id', 'age']);
      expect(warnings.join()).to.contain('--columns v.');
    });

    it('leaves them out beside years, or if their lengths vary', async () => {
      expect((await readTable('year,at\n2019,"(1, 2)"\n2020,"(3, 4)"\n')).names).to.deep.equal([
        'year',
      ]);
      const ragged = await readTable('1.5;[]\n2.5;[1, 2]\n3.5;[1, 2, 3]\n4.5;[7]\n');
      expect(ragged.rows.flat()).to.deep.equal([1.5, 2.5, 3.5, 4.5]);
    });

    it('says what is wrong with them', async () => {
      await refuses('id,v\n1,[1 2]\n2,[3 4]\n3,[5 6 7]\n', /line 4, column 2 \(v\): .* 3 items/);
      await refuses('id,v\n1,[1 2 ... 3 4]\n', /line 2, column 2 \(v\): NumPy has put "\.\.\."/);
      await refuses('id,u,v\n1,[1 2],[3 4]\n', /lists of numbers in u, v.*--columns/);
      await refuses('t,v\na,[1 2]\nb,[1 2 3]\n', /v \(lists of unequal length\)/);
    });
  });

  it('warns if its only numbers are an identifier', async () => {
    expect((await readTable('id,t\n1,a\n2,b\n')).warnings.join()).to.match(/^only id is used/);
  });

  describe('with --exclude', () => {
    const text = 'a,b,c,d\n1,2,7,4\n';
    reads({
      'the rest': [text, 'd', [4], { exclude: ['A', '2-3'] }],
      'the rest of --columns': [text, 'a c', [1, 7], { columns: ['1-3'], exclude: ['b'] }],
    });

    it('says why it cannot', async () => {
      await refuses(text, /no column "e"/, { exclude: ['e'] });
      await refuses(text, /no numeric column/, { exclude: ['1-4'] });
      await refuses(text, /The model needs a/, { exclude: ['a'], needs: ['a'] });
    });
  });
});
