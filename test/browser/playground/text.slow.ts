import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { load } from '../../../src/index.js';
import { MARKUP, usePlayground } from './visitor.js';

describe("the playground's texts", () => {
  const visit = usePlayground();
  const linksShown = (user) =>
    user.page
      .locator('#grids figure:first-child .link')
      .evaluateAll((cells) => cells.map(({ title }) => title));

  it('aligns raw sentences with the best aligner, and hands over the links line for line', async () => {
    const user = await visit('text');
    const sample = await user.page.inputValue('#corpus');
    await user.fill(
      '#corpus',
      `The dog sees the girl! ||| Le chien voit la fille !\n\n${MARKUP} ||| ${MARKUP}\nalone ||| \n${sample}`,
    );
    expect(await linksShown(user)).to.deep.equal([
      'The – Le',
      'dog – chien',
      'sees – voit',
      'the – la',
      'girl – fille',
      '! – !',
    ]);
    expect(await user.text('#warnings li')).to.match(/^Skipped 1 pair with .*, in line 4\.$/);
    expect(await user.count('main img')).to.equal(0);

    const links = (await user.saved('Links')).slice(0, -1).split('\n');
    expect(links.slice(0, 2)).to.deep.equal(['0-0 1-1 2-2 3-3 4-4 5-5', '']);
    expect(await user.saved('Words')).to.match(
      /^The dog sees the girl ! \|\|\| Le chien voit la fille !\n\n/,
    );
    expect(await user.text('#code')).to.contain("model: 'best'");
    expect(await user.runCode()).to.deep.equal(links.toSpliced(1, 1));
    const aligner = load(readFileSync(await user.save('Model')));
    expect(aligner.translations('dog', 1)[0].word).to.equal('chien');
  });

  it('opens a file for each language, and finds any pair by its line or its words', async () => {
    const user = await visit('text');
    const side = (word) =>
      Array.from(
        { length: 500 },
        (_, i) => `${word}${i % 7} ${word}${i % 11} ${i === 450 ? 'Zebra' : word}`,
      ).join('\n');
    await user.pick('#text-file', { 'a.en': side('e'), 'a.fr': side('f') });
    expect(await user.text('#found')).to.equal('1 to 12 of 500 pairs');
    await user.page.click('text=Next');
    expect((await user.texts('#grids figcaption'))[0]).to.equal('Line 13');
    for (const [query, lines] of [
      ['499', ['Line 499']],
      ['zebra', ['Line 451']],
      ['okapi', []],
    ]) {
      await user.page.fill('#find', query);
      expect(await user.texts('#grids figcaption')).to.deep.equal(lines);
    }
    await user.pick('#text-file', { 'b.en': 'a\nb\n', 'b.fr': 'a\n' });
    expect(await user.text('#refusal')).to.contain('b.en has 2 lines, but b.fr has 1.');
  });

  it('takes the sentences from any two columns, or from two files in either order', async () => {
    const user = await visit('text');
    const menu = (title) => `#text-controls label:has-text("${title}") select`;
    await user.drop('more.tsv', '1\ten\tcat\tchat\tKatze\n\n2\ten\tdog\tchien\tHund\n');
    expect(await linksShown(user)).to.deep.equal(['cat – chat']);
    await user.choose(menu('Target'), { index: 4 });
    expect(await user.saved('Words')).to.equal('cat ||| Katze\n\ndog ||| Hund\n');
    await user.pick('#text-file', { 'a.de': 'Katze', 'a.en': 'cat' });
    await user.choose(menu('Source'), 'a.en');
    expect(await linksShown(user)).to.deep.equal(['cat – Katze']);
    for (const [content, message] of [
      ['a\tb\tc\n\nd\te\n', 'line 3 has 2 columns, but the first has 3'],
      ['x\ty\tz\n1\t2\t3\n4\t5\t6\n', 'no two columns of sentences'],
    ]) {
      await user.drop('bad.tsv', content);
      expect(await user.text('#refusal')).to.contain(message);
    }
  });

  it('keeps the heads of a long pair in view, and Chinese ones upright', async () => {
    const user = await visit('text');
    const words = Array.from({ length: 150 }, (_, i) => `w${i}`).join(' ');
    await user.fill('#corpus', `${words} ||| ${words}\nThe library ||| 图书馆\nThe cat ||| 猫`);
    const [scrolled, top, left, offset] = await user.page
      .locator('#grids .scroller')
      .first()
      .evaluate((box) => {
        box.scrollTo(1000, 1000);
        const parts = [
          'thead',
          'tbody th',
          'tbody tr:nth-child(60) .link',
          'thead th:nth-of-type(60)',
        ];
        const [frame, heads, rowHead, link, columnHead] = [
          box,
          ...parts.map((part) => box.querySelector(part)),
        ].map((element) => element.getBoundingClientRect());
        return [
          Math.min(box.scrollLeft, box.scrollTop),
          heads.top - frame.top,
          rowHead.left - frame.left,
          link.left - columnHead.left,
        ];
      });
    expect(scrolled).to.be.above(900);
    for (const gap of [top, left, offset]) expect(gap).to.be.closeTo(0, 1);
    const styleOf = (hasText) =>
      user.page
        .locator('#grids [scope=col] span', { hasText })
        .evaluate((head) => [getComputedStyle(head).writingMode, getComputedStyle(head).rotate]);
    expect(await styleOf('猫')).to.deep.equal(['horizontal-tb', 'none']);
    expect(await styleOf('w149')).to.deep.equal(['vertical-rl', '180deg']);
  });

  it('names a faulty line, shows nothing stale, and never loses the typed text', async () => {
    const user = await visit('text');
    await user.fill('#corpus', `a ||| b\n\n\nthe bandwidth ${MARKUP}`);
    expect(await user.text('#error')).to.contain(`Line 4 has no separator: "the bandwidth <img`);
    await user.expectNoResult();
    await user.fill('#corpus', 'my ||| mon');
    await user.fill('#corpus', '');
    expect(await user.text('#status')).to.equal('Paste a parallel text, or open a file.');
    await user.expectNoResult();

    await user.fill('#corpus', 'my ||| mon');
    const photo = readFileSync('test/fixtures/files/rgb-components.jpg');
    for (const [name, content, message] of [
      ['photo.jpg', photo, 'photo.jpg is a picture'],
      ['photo', photo, 'photo is not text'],
      ['table.csv', '\na,b\n1,2\n', 'table.csv, line 2 has no separator'],
    ]) {
      await user.drop(name, content);
      expect(await user.text('#refusal')).to.contain(message);
    }
    await user.drop('good.tsv', Buffer.from('coffee\tcafé\n', 'latin1'));
    expect(await linksShown(user)).to.deep.equal(['coffee – café']);
    expect(await user.text('#warnings')).to.match(/read as Windows-1252.* save it as UTF-8/);
    await user.choose('#text-source', { index: 0 });
    expect(await user.page.inputValue('#corpus')).to.equal('my ||| mon');
  });
});
