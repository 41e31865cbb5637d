import { expect } from 'chai';
import iconv from 'iconv-lite';
import { Input } from '../../../src/node/files/input.js';
import { Text } from '../../../src/node/files/text.js';
import { useFolder } from '../../support/command.js';
import { expectRejection } from '../../support/expect.js';

describe('the text of a file', () => {
  const folder = useFolder();
  async function read(bytes, options?) {
    const { error } = console;
    const warnings = [];
    console.error = (warning) => warnings.push(warning);
    try {
      const text = await Text.of(await Input.open(folder.write('t', bytes)), options);
      return { lines: await text.lines(), warnings };
    } finally {
      console.error = error;
    }
  }

  it('is UTF-8 without a warning, however short or odd', async () => {
    for (const line of ['1', 'PAR1\tmass', 'BMI,age', 'café', 'name,Müller']) {
      expect(await read(`${line}\n`)).to.deep.equal({ lines: [line], warnings: [] });
    }
  });

  for (const encoding of ['Windows-1252', 'UTF-16LE', 'UTF-16BE', 'UTF-32LE']) {
    it(`may be ${encoding}, with a warning unless that is named`, async () => {
      const bytes = iconv.encode('café,5 €\n', encoding, { addBOM: true });
      const { lines, warnings } = await read(bytes);
      expect(lines).to.deep.equal(['café,5 €']);
      expect(warnings.join()).to.match(new RegExp(`read as ${encoding}.*--encoding`));
      expect(await read(bytes, { encoding })).to.deep.equal({ lines, warnings: [] });
    });
  }

  it('draws a warning for one bad byte, wherever it is', async () => {
    for (const lines of [1, 30_000]) {
      const bytes = Buffer.concat([Buffer.from('café\n'.repeat(lines)), Buffer.of(0xff, 10)]);
      expect((await read(bytes)).warnings.join()).to.contain('--encoding');
    }
  });

  it('names the flag for UTF-16 without a mark', () =>
    expectRejection(read(Buffer.from('x\n1\n', 'utf16le')), 'InputError', /--encoding utf-16le/));
});
