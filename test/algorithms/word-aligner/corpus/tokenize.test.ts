import { spawnSync } from 'node:child_process';
import { expect } from 'chai';
import { tokenize, WordAligner } from '../../../../src/index.js';
import { expectInputError } from '../../../support/expect.js';

const words = (text) => tokenize(text).map(({ token }) => token);

describe('tokenize', () => {
  it('cuts words from punctuation, with or without spaces', () => {
    expect(words(" “It's 3.5\u00a0km,” she said.\n").join(' ')).to.equal(
      "“ It's 3.5 km , ” she said .",
    );
    expect(words('我喜欢音乐。')).to.deep.equal(['我', '喜欢', '音乐', '。']);
    expect(words('私は学生です')).to.deep.equal(['私', 'は', '学生', 'です']);
    expect(words('ฉันกิน\u200bข้าว')).to.deep.equal(['ฉัน', 'กิน', 'ข้าว']);
    expect(words(' \t')).to.deep.equal([]);
    expectInputError(() => tokenize(null), /Give a string/);
  });

  it('leaves invisible marks of direction out of the words', () => {
    expect(words('\u200fשלום\u200f \u2068Bob\u2069:\u200e')).to.deep.equal(['שלום', 'Bob', ':']);
  });

  it('gives places that cover all but the spaces, and splits no character', () => {
    const text = `Ça va? 👩‍👩‍👧 e\u0301te\u0301 !${'😀'.repeat(2100)}`;
    const tokens = tokenize(text);
    for (const { token, start, end } of tokens)
      expect([token, token.isWellFormed()]).to.deep.equal([text.slice(start, end), true]);
    expect(words(text).join('')).to.equal(text.replaceAll(' ', ''));
  });

  it('asks for arrays where there is no Intl.Segmenter', () => {
    const script = `delete Intl.Segmenter;
      const { tokenize } = await import('./src/algorithms/word-aligner/corpus/tokenize.ts');
      tokenize('a');`;
    const args = ['--import', 'tsx', '--input-type', 'module', '-e', script];
    expect(String(spawnSync(process.execPath, args).stderr)).to.match(
      /InputError.*arrays of words/,
    );
  });
});

describe("The aligner's words", () => {
  const RAW = [
    ['The houses.', 'Les maisons.'],
    ['the Flower!', 'la Fleur !'],
    ['A house', ['une', 'MAISON']],
  ];

  it('come from strings as from their tokens', async () => {
    const cut = RAW.map((pair) => pair.map((side) => (Array.isArray(side) ? side : words(side))));
    const [raw, listed] = [await new WordAligner().fit(RAW), await new WordAligner().fit(cut)];
    expect(raw.save()).to.deep.equal(listed.save());
    expect(await raw.align(RAW)).to.deep.equal(await listed.align(cut));
  });

  it('are the same in lower case, wherever an accent is stored', async () => {
    const pairs = [
      ['Café', 'coffee'],
      ['cafe\u0301', 'coffee'],
    ];
    const aligner = await new WordAligner({ model: 'best' }).fit(pairs);
    expect(Array.from(aligner.entries(), ([word]) => word)).to.deep.equal([null, 'café']);
    expect(aligner.probability('CAFE\u0301', 'coffee')).to.equal(1);
  });

  it('are lowered and cut in training, in new text and in look-ups, after loading too', async () => {
    const fitted = await new WordAligner({ model: 'ibm1', lowercase: true, prefix: 4 }).fit(RAW);
    const aligner = WordAligner.load(fitted.save());
    expect(aligner.translations('HOUSING', 1)[0].word).to.equal('mais');
    expect(aligner.probability('House', 'Maisonnette')).to.equal(
      aligner.probability('hous', 'mais'),
    );
    expect(await aligner.align([['new HOUSEHOLD', 'Maisonnée']])).to.deep.equal([[[1, 0]]]);
    const astral = await new WordAligner({ prefix: 1 }).fit([[['a'], ['𠮷野']]]);
    expect(astral.translations('a')[0].word).to.equal('𠮷');
  });
});
