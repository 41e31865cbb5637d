import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { WordAligner } from '../../../../src/index.js';
import { cellsOf, useCommand } from '../../../support/command.js';
import { UDHR } from '../../../support/corpus.js';
import { expectClose } from '../../../support/expect.js';

const textOf = (pairs, separator = ' ||| ') =>
  pairs.map((pair) => `${pair.map((side) => side.join(' ')).join(separator)}\n`).join('');

const linesOf = (links) =>
  links.map((own) => `${own.map((link) => link.join('-')).join(' ')}\n`).join('');

const MODEL_1 = { model: 'ibm1', maxIter: 4 };
const DIAGONAL = { maxIter: 4, optimizeTension: false, variationalBayes: false };

describe('gpu-em align', () => {
  const cli = useCommand();
  const trained = (options) => new WordAligner(options).fit(UDHR);
  const expected = async (options) => linesOf(await (await trained(options)).align(UDHR));
  before(() => cli.write('corpus.txt', textOf(UDHR)));

  for (const [flags, options] of [
    ['', MODEL_1],
    ['-I 2 -N', { model: 'ibm1', maxIter: 1, useNull: false }],
    ['-v -a 0.5', { ...MODEL_1, variationalBayes: true, alpha: 0.5 }],
    ['-d -b 500', DIAGONAL],
    ['-T 9 -q 0.3', { ...DIAGONAL, tension: 9, nullProbability: 0.3 }],
    [
      '--favor_diagonal --diagonal_tension=9 --p0 0.3',
      { ...DIAGONAL, tension: 9, nullProbability: 0.3 },
    ],
    ['-dovI3 --random-state 1 --n-init 2', { maxIter: 2 }],
    ['-dov -r', { maxIter: 4, direction: 'reverse' }],
    ['--model ibm2 --ibm1-iter 2 --max-iter 3', { model: 'ibm2', ibm1Iter: 2, maxIter: 3 }],
    ['--model hmm --direction both', { model: 'hmm', direction: 'both' }],
  ] as const) {
    it(`takes ${flags || 'no flags'} for ${JSON.stringify(options)}`, async () => {
      const { stdout, stderr } = await cli.run(`align -i corpus.txt ${flags}`.trim());
      expect([stdout, stderr]).to.deep.equal([await expected(options), '']);
    });
  }

  for (const [title, input] of Object.entries({
    tabs: textOf(UDHR, '\t'),
    'no spaces round the bars': textOf(UDHR, '|||'),
    gzip: gzipSync(textOf(UDHR)),
    "Windows's mark and line ends": `\ufeff${textOf(UDHR).replaceAll('\n', '\r\n')}`,
  })) {
    it(`reads ${title}`, async () => {
      expect((await cli.run('align', { input })).stdout).to.equal(await expected(MODEL_1));
    });
  }

  it('keeps a line for a pair with an empty side', async () => {
    const { stdout, stderr } = await cli.run('align -N', { input: 'a ||| x\n||| y\n\nb ||| z\n' });
    expect(stdout).to.equal('0-0\n\n\n0-0\n');
    expect(stderr).to.match(/^warning: Skipped 2 pairs/);
  });

  it("writes the table, pruned by -t as fast_align's is", async () => {
    // t is 3/4 and 1/4, and log(1/4) is 4.8 times log(3/4).
    const input = 'a ||| x x x y\n';
    await cli.run('align -N -p table', { input });
    expect(cli.read('table')).to.equal('a\tx\t-0.287682\n');
    await cli.run('align -p table -t -5', { input });
    const rows = cellsOf(cli.read('table'), '\t').map((row) => row.join(' '));
    expect(rows).to.have.length(4).and.include.members(['<eps> x -0.287682', 'a y -1.38629']);
  });

  it("adds each pair's score, with fast_align's Poisson term for its length", async () => {
    const { stdout } = await cli.run('align -N -s', { input: 'a ||| x y\n' });
    const [links, score] = stdout.split(' ||| ');
    expect(links).to.equal('0-0 0-1');
    expectClose(Number(score), Math.log(0.25 * (2.05 ** 2 / 2) * Math.exp(-2.05)), 1e-5);
  });

  it('prints the error rate', async () => {
    cli.write('gold', '0-0\n0?0 0-1\n');
    const input = 'a ||| x\nb c ||| y z\nb ||| y\nc ||| z\n';
    const { stdout, stderr } = await cli.run('align -N --gold gold', { input });
    expect(stdout).to.equal('0-0\n0-0 1-1\n0-0\n0-0\n');
    expect(stderr).to.contain('(AER) 0.4000, precision 0.6667, recall 0.5000, on 2 pairs');
  });

  it('aligns new text with a saved model', async () => {
    await cli.run('align -i corpus.txt --model diagonal --save model.bin');
    const fresh = [[UDHR[3][0].toReversed(), [...UDHR[3][1], 'inconnu']]];
    const { stdout } = await cli.run('align --load model.bin', { input: textOf(fresh) });
    expect(stdout).to.equal(linesOf(await (await trained({})).align(fresh)));
    await cli.fails('align --load model.bin -d', /cannot be used with/);
    await cli.fails('align --load corpus.txt', /corpus\.txt is not a model from "align --save"/);
  });

  it('says what is wrong', async () => {
    await cli.fails('align', /line 2 has no separator/, { input: 'a ||| x\nb y\n' });
    await cli.fails('align', /standard input is empty/);
    await cli.fails('align -i corpus.txt -f table', /--save.*--load/);
    await cli.fails('align -i corpus.txt -I 0', /at least 1/);
  });
});
