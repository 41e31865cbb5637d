import { expect } from 'chai';
import { CorpusFile, readGold } from '../../../src/node/files/corpus.js';
import { Input } from '../../../src/node/files/input.js';
import { Text } from '../../../src/node/files/text.js';
import { useFolder } from '../../support/command.js';
import { expectRejection } from '../../support/expect.js';

describe('the corpus reader', () => {
  const folder = useFolder();
  const textOf = async (content) => Text.of(await Input.open(folder.write('text', content)));
  const read = async (content) => CorpusFile.read(await textOf(content));
  const gold = async (content) => {
    const corpus = await read('a b ||| x y z\nc ||| w\n');
    return readGold(await textOf(content), corpus);
  };

  for (const [line, source, target] of [
    ['a b ||| x', ['a', 'b'], ['x']],
    ['a b|||x', ['a', 'b'], ['x']],
    ['a  b\tx ', ['a', 'b'], ['x']],
    ['a\tb \t|||\t x', ['a', 'b'], ['x']],
    ['a|||b ||| |', ['a|||b'], ['|']],
    ['1\u00a0000 ||| x', ['1\u00a0000'], ['x']],
    ['||| x', [], ['x']],
    ['', [], []],
  ] as const) {
    it(`splits ${JSON.stringify(line)}`, async () => {
      expect([...(await read(`${line}\n`)).pairs()]).to.deep.equal([[source, target]]);
    });
  }

  it('reads UTF-8 after a long start in ASCII', async () => {
    const corpus = await read(`${'a,b ||| 1,2\n'.repeat(30_000)}summer ||| été\n`);
    expect(corpus.pair(30_000)).to.deep.equal([['summer'], ['été']]);
  });

  it('gives the number of a line with no separator, or two', async () => {
    await expectRejection(read('a ||| x\n\nb y\n'), 'InputError', /line 3 has no separator/);
    await expectRejection(read('a ||| x ||| 1\n'), 'InputError', /line 1 has more than one/);
  });

  it('reads sure and possible links', async () => {
    const [{ sure, possible }, ...others] = await gold('0-0 1?2  1p1\r\n\r\n');
    expect([sure, possible.flat(), others]).to.deep.equal([[[0, 0]], [1, 2, 1, 1], []]);
  });

  it('refuses links that do not belong to the corpus', async () => {
    await expectRejection(gold('0-0\n1-1\n'), 'InputError', /line 2: "1-1" is outside its pair/);
    await expectRejection(gold('0:0\n'), 'InputError', /line 1: "0:0" is not a link/);
    await expectRejection(gold('0-0\n0-0\n0-0\n'), 'InputError', /3 lines, but .* only 2/);
  });
});
