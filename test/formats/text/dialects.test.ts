import { expect } from 'chai';
import fc from 'fast-check';
import { readTable } from '../../support/text-tables.js';

const NAMES = ['x', 'mass', 'Länge', 'top speed', 'area, gross', 'x1', 'n', 'cost; net'];
const LABELS = ['Ann', 'Bo Li', 'Lee, A.', 'a "b"', 'two\n# lines', '2020-01-31', 'x;y', 'B12'];
const TITLES = ['Survey', 'Survey of the year', 'Survey, final'];
const COMMENTS = ['# Made up.', '#', '# Revised in May, 2019.', '# See "notes, p. 4', '% draft.'];
const oneOf = (...values) => fc.constantFrom(...values);

const cells = {
  number: fc.integer({ min: -99_999, max: 999_999 }).map((value) => value / 100),
  whole: fc.integer({ min: -50, max: 3000 }),
  label: oneOf(...LABELS),
};

/** Each table has a column of fractions, since a text of whole numbers alone may be another table's too. */
const tables = fc
  .array(oneOf('number', 'whole', 'label'), { minLength: 1, maxLength: 5 })
  .chain((others) => fc.shuffledSubarray(['number', ...others], { minLength: others.length + 1 }))
  .chain((kinds) =>
    fc.record({
      kinds: fc.constant(kinds),
      names: fc.shuffledSubarray(NAMES, { minLength: kinds.length, maxLength: kinds.length }),
      rows: fc.array(fc.tuple(...kinds.map((kind) => fc.noBias(cells[kind]))), {
        minLength: 4,
        maxLength: 15,
      }),
    }),
  );

const dialects = fc.record({
  delimiter: oneOf(',', ', ', ';', '|', '\t', ' ', ' \t  '),
  decimal: oneOf('.', ','),
  quotesAll: fc.boolean(),
  lineEnd: oneOf('\n', '\r\n', '\r', '\r\r\n'),
  header: oneOf('none', 'plain', 'index', 'short', 'levels', 'comment'),
  title: fc.option(oneOf(...TITLES), { freq: 2 }),
  comments: fc.array(fc.tuple(fc.nat(20), oneOf(...COMMENTS)), { maxLength: 3 }),
  gap: fc.option(
    fc.record({ row: fc.integer({ min: 1, max: 2 }), mark: oneOf('', 'NA', ':', '..', '-999') }),
  ),
  note: fc.boolean(),
});

/** Writes a table in a dialect, and gives what a reader should make of it. */
function write({ kinds, names, rows }, dialect) {
  const { delimiter, decimal, header, gap } = dialect;
  const isSpaced = delimiter.startsWith(' ');
  const needsQuotes = (cell) =>
    /["\n]/.test(cell) || cell.includes(delimiter[0]) || (isSpaced && cell === '');
  const quoted = (cell) =>
    dialect.quotesAll || needsQuotes(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
  const lineOf = (row) => row.map(quoted).join(delimiter);

  const isGap = (row, d) => gap?.row === row && d === kinds.indexOf('number');
  const textOf = (value, row, d) => {
    if (isGap(row, d)) return gap.mark;
    return kinds[d] === 'number' ? value.toFixed(2).replace('.', decimal) : String(value);
  };
  const hasIndex = ['index', 'short', 'levels'].includes(header);
  const body = rows.map((values, row) => [
    ...(hasIndex ? [String(row + 1)] : []),
    ...values.map((value, d) => textOf(value, row, d)),
  ]);
  const top = {
    none: [],
    plain: [lineOf(names)],
    index: [lineOf(['', ...names])],
    short: [lineOf(names)],
    levels: [lineOf(['', ...names.map(() => 'all')]), lineOf(['', ...names])],
    comment: [`# ${names.map((name) => name.replace(/\W/g, '')).join(delimiter)}`],
  }[header];
  const lines = body.map(lineOf);
  for (const [at, comment] of dialect.comments) lines.splice(at, 0, comment);
  const title = dialect.title ? [dialect.title, ''] : [];
  const all = [...title, ...top, ...lines, ...(dialect.note ? ['Source: ours'] : [])];

  const isNumeric = (_, d) => kinds[d] !== 'label';
  return {
    text: all.join(dialect.lineEnd),
    names: ['plain', 'index', 'short'].includes(header) && names.filter(isNumeric),
    rows: rows.map((values, row) =>
      values.map((value, d) => (isGap(row, d) ? NaN : value)).filter(isNumeric),
    ),
  };
}

describe('a random table in a random dialect', () => {
  it('is read back or refused, and is never another table', async () => {
    const numRuns = 400 * Number(process.env.RUNS ?? 1);
    let refused = 0;
    const check = async (table, dialect) => {
      const written = write(table, dialect);
      const read = await readTable(written.text, { missing: 'drop', na: ['-999'] }).catch(
        (error) => {
          if (error.name !== 'InputError') throw error;
          refused++;
        },
      );
      if (!read) return;
      // Between commas, a comment that ends in a number can be a row too.
      if (read.warnings.some((warning) => warning.includes('If it is a comment'))) return;
      expect(read.rows, written.text).to.deep.equal(written.rows);
      if (written.names) expect(read.names, written.text).to.deep.equal(written.names);
    };
    await fc.assert(fc.asyncProperty(tables, dialects, check), { seed: 1, numRuns });
    expect(refused).to.be.below(numRuns / 10);
  });
});
