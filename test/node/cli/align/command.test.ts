import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { useFolder } from '../../../support/command.js';
import { expectClose, expectRejection } from '../../../support/expect.js';
import { runHere } from '../../../support/in-process.js';

const FILES = 'test/fixtures/files';
const CORPUS = 'red door ||| porte rouge\nblue door ||| porte bleue\nred ||| rouge\n';
const LINKS = '1-0 0-1\n1-0 0-1\n0-0\n';

describe('the corpora of gpu-em align', () => {
  const folder = useFolder();
  const align = (...words) => runHere(`align ${words.join(' ')}`);
  const scoreOf = async (...words) => Number((await align('-s', ...words)).stdout.split('|||')[1]);
  const corpus = () => folder.write('corpus', CORPUS);
  const english = () => folder.write('en', 'red door\nblue door\nred\n');

  it('may be one file or two', async () => {
    const french = folder.write('fr', 'porte\trouge\r\nporte bleue\r\nrouge\r\n\r\n');
    for (const paths of [['-i', corpus()], [corpus()], [english(), french]]) {
      expect(await align('-N', ...paths)).to.deep.equal({ stdout: LINKS, stderr: '' });
    }
    await expectRejection(align('-i', corpus(), french), 'InputError', /not both/);
  });

  it('gives both counts if two files differ in length', async () => {
    const french = folder.write('fr', 'porte rouge\nrouge\n');
    await expectRejection(align(english(), french), 'InputError', /en has 3 lines, but .*fr has 2/);
  });

  it('takes a stray carriage return for a space, unless it parts two pairs', async () => {
    for (const paths of [
      [folder.write('inside', CORPUS.replace('red door |||', 'red\rdoor\r|||'))],
      [folder.write('between', CORPUS.replace('\n', '\r'))],
      [english(), folder.write('fr', 'porte\rrouge\nporte bleue\nrouge\n')],
    ]) {
      expect(await align('-N', ...paths)).to.deep.equal({ stdout: LINKS, stderr: '' });
    }
  });

  it('may have more columns', async () => {
    const path = `${FILES}/third-column.tsv`;
    await expectRejection(align(path), 'InputError', /line 1 .* --columns 1,2/);
    expect((await align(path, '-d --columns 1,2')).stdout).to.equal('0-0 1-1\n0-0 1-1\n');
    await expectRejection(align(path, '--columns 1,4'), 'InputError', /line 1 has 3 columns/);
    const shuffled = CORPUS.replace(/(.*) \|\|\| (.*)/g, '7\t\t$2\t$1');
    expect((await align(folder.write('more', shuffled), '-N --columns 4,3')).stdout).to.equal(
      LINKS,
    );
  });

  it('may have gold links that count from 1', async () => {
    const gold = `${corpus()} -N --gold ${FILES}/from-one.gold`;
    await expectRejection(align(gold), 'InputError', /"1-2" is outside .* --gold-from 1/);
    expect((await align(gold, '--gold-from 1')).stderr).to.contain('(AER) 0.0000');
    const inside = await align(corpus(), '--gold', folder.write('gold', '1-1\n1-1\n'));
    expect(inside.stderr).to.match(/links no first word.* --gold-from 1/);
  });

  it('names skipped pairs by their lines', async () => {
    const path = folder.write('holes', `a ||| x\n||| y\n\n${'b '.repeat(1025)}||| z\n`);
    const tooLong = /1 pair with more than 1024 tokens on a side, in line 4\./;
    const { stderr } = await align(path, '--save', folder.path('model'));
    expect(stderr).to.contain('2 pairs with an empty side, in lines 2, 3.').and.to.match(tooLong);
    expect((await align(path, '--load', folder.path('model'))).stderr).to.match(tooLong);
  });

  it('may be raw text, whose tokens are written too', async () => {
    const raw = folder.write(
      'raw',
      'Red door! ||| Porte rouge!\nBlue door. ||| Porte bleue.\nred ||| rouge\n',
    );
    const tokens = folder.path('tokens');
    const { stdout } = await align(raw, '--model best --tokenize --probabilities --tokens', tokens);
    expect(stdout).to.match(/^0-1:[\d.]{5} 1-0:[\d.]{5} 2-2:[\d.]{5}\n/);
    expect(readFileSync(tokens, 'utf8')).to.match(
      /^Red door ! \|\|\| Porte rouge !\nBlue door \. /,
    );
    expect((await align(tokens, '--model best --probabilities')).stdout).to.equal(stdout);
  });

  it('gets a warning if it is raw, and is not cut', async () => {
    const raw = folder.write('raw', 'A door. ||| Une porte.\nRed ||| Rouge\n');
    expect((await align(raw)).stderr).to.match(/raw looks like raw text.* give --tokenize/);
    expect((await align(raw, '--tokenize')).stderr).to.equal('');
    expect((await align(folder.write('cut', 'Mr. X . ||| M. X .\n'))).stderr).to.equal('');
  });

  it("names the line of a dictionary's weight that is too large", async () => {
    const entries = folder.write('heavy', '\nred\trouge\t1e13\n');
    await expectRejection(align(corpus(), '--dictionary', entries), 'InputError', /line 2 .* 1e12/);
  });

  it('may come with a dictionary', async () => {
    const path = folder.write('pair', 'Red doors ||| portes rouges\n');
    const withEntries = (text) =>
      align(path, '--lowercase --prefix 4 --dictionary', folder.write('entries', text));
    expect((await withEntries('red\trouge\t2\n\ndoor porte\n')).stdout).to.equal('1-0 0-1\n');
    await expectRejection(withEntries('red rouge\nthe red door\n'), 'InputError', /line 2 is no/);
  });

  it('may go on from a saved model, which takes another heuristic', async () => {
    const model = folder.path('model');
    await align(corpus(), '-N --direction both --save', model);
    const more = folder.write('more', 'cat ||| le chat\n');
    await align(more, '--warm-start', model, '--save', model);
    expect((await align(corpus(), '--load', model)).stdout).to.equal('0-1 1-0\n0-1 1-0\n0-0\n');
    expect((await align(more, '--load', model)).stdout).to.equal('0-0\n');
    expect((await align(more, '--load', model, '--heuristic union')).stdout).to.equal('0-0 0-1\n');
    await align(corpus(), '--save', model);
    await expectRejection(
      align(more, '--load', model, '--heuristic union'),
      'InputError',
      /only one/,
    );
  });

  it('aligns by position alone with -I 1', async () => {
    expect((await align(corpus(), '-dov -I 1')).stdout).to.equal('0-0 1-1\n0-0 1-1\n0-0\n');
    expect((await align(corpus(), '-I 1')).stdout).to.equal('\n\n\n');
    await expectRejection(align(corpus(), '-I 1 -p -'), 'InputError', /learns no table/);
  });

  for (const [flag, ratio] of [
    ['-N', 2],
    ['-r', 0.5],
  ]) {
    it(`scores lengths by -m under a model saved with ${flag}`, async () => {
      const [path, model] = [folder.write('pair', 'a ||| x y\n'), folder.path('model')];
      const trained = await scoreOf(path, flag, '-m 9 --save', model);
      expectClose(await scoreOf(path, '--load', model, '-m', ratio), trained, 1e-5);
      expect(await scoreOf(path, '--load', model)).to.be.above(trained + 0.5);
    });
  }
});
