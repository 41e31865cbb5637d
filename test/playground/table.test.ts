import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { Contents } from '../../playground/src/page/contents.js';
import { readRecords } from '../../playground/src/table/records.js';
import { selectionOf, suggestedRoles } from '../../playground/src/table/roles.js';
import { openTable } from '../../playground/src/table/table-file.js';
import { expectRejection } from '../support/expect.js';
import { COLUMNS, FORMS, VALUES } from '../support/table-forms.js';

async function read(content, name = 'table.csv') {
  const table = await openTable(await Contents.of(new File([content], name)), {});
  return readRecords(table, selectionOf(table.schema, suggestedRoles(table.schema)));
}

describe('a CSV file in the playground', () => {
  for (const [title, [content, ...omissions]] of Object.entries(FORMS)) {
    it(`may have ${title}`, async () => {
      const records = await read(content);
      expect([records.names, records.rows]).to.deep.equal([COLUMNS, VALUES]);
      expect(records.omissions).to.deep.equal(omissions.filter((one) => /\blines?\b/.test(one)));
    });
  }

  it('may have a letter that lies across two pieces of the text', async () => {
    const { categories, warnings } = await read(`a,b\n${'€€€€€€€€€€,€€€€€€€€€€€€\n'.repeat(9000)}`);
    expect([...new Set(categories[0].levels)]).to.deep.equal(['€€€€€€€€€€']);
    expect(warnings).to.deep.equal([]);
  });

  it('does not guess what the comma of 1,234 means', () =>
    expectRejection(read('a;b\n1,234;2\n3;4\n'), 'InputError', /decimals or for thousands/));
});

describe('a typed table in the playground', () => {
  for (const name of ['npy', 'parquet', 'arrow', 'jsonl'].map((ending) => `vectors.${ending}`)) {
    it(`may be ${name}, and is refused if it is cut short`, async () => {
      const bytes = readFileSync(`test/fixtures/files/${name}`);
      const { rows } = await read(bytes, name);
      expect(rows.map(({ length }) => length)).to.deep.equal(Array(20).fill(8));
      expect(rows[19][1]).to.be.closeTo(0.92369205, 1e-6);
      await expectRejection(
        read(bytes.subarray(0, -9), name),
        'InputError',
        /vectors.*(cut short|claims)/,
      );
    });
  }
});
