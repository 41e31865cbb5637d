import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { useChromium } from './browsers.js';
import { serveFolder } from './serve.js';

const MARKUP = '<img/src=x/onerror=alert(1)>';

describe('the playground', () => {
  const browser = useChromium();
  let server;
  let page;
  let uncaught;

  before(async () => {
    execFileSync('node_modules/.bin/vite', ['build', 'playground']);
    // From the parent folder, since a host may put the page under any path.
    server = await serveFolder('playground');
  });
  after(() => server?.close());

  beforeEach(async () => {
    page = await browser.open(`${server.url}dist/`);
    page.setDefaultTimeout(120_000);
    uncaught = [];
    page.on('pageerror', (error) => uncaught.push(error));
    await finished(() => page.uncheck('#slowly'));
  });
  afterEach(async () => {
    await page.close();
    expect(uncaught).to.deep.equal([]);
  });

  const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const status = (text) => shows('#status', text);
  const objective = async () =>
    Number((await page.textContent('#objective-value')).replaceAll(',', ''));

  /** Does something that starts a fit, and waits for that fit's end. */
  async function finished(action) {
    await page.evaluate("document.getElementById('status').textContent = ''");
    await action();
    await status(/^Finished/);
  }

  const choose = (selector, value) => finished(() => page.selectOption(selector, value));

  async function type(selector, text) {
    await page.fill(selector, text);
    await page.keyboard.press('Tab');
  }

  async function drop(name, content) {
    const dataTransfer = await page.evaluateHandle(
      ([title, base64]) => {
        const transfer = new DataTransfer();
        const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
        transfer.items.add(new File([bytes], title));
        return transfer;
      },
      [name, Buffer.from(content).toString('base64')],
    );
    await page.dispatchEvent('.stage', 'drop', { dataTransfer });
  }

  it('draws each method and each covariance type differently', async () => {
    const pictures = new Set();
    for (const [selector, values] of [
      ['#covariance', ['tied', 'diag', 'spherical', 'full']],
      ['#method', ['kMeans', 'cMeans', 'meanShift']],
    ]) {
      for (const value of values) {
        await choose(selector, value);
        pictures.add((await page.locator('#plot').screenshot()).toString('base64'));
      }
    }
    expect(pictures.size).to.equal(7);
  });

  it('moves the points during a fit, and stops', async () => {
    await finished(() => page.check('#slowly'));
    await page.selectOption('#method', 'meanShift');
    await shows('#objective', 'Longest move');
    await shows('#objective-value', /\d/);
    const frame = () => page.locator('#plot canvas').evaluate((canvas) => canvas.toDataURL());
    const first = await frame();
    while ((await frame()) === first);
    await page.click('#stop');
    await status('Stopped.');
  });

  it('fits a dropped CSV, by the chosen columns', async () => {
    const csv = `name,${MARKUP},y,z\na,0,0,0\nb,2,0,4\nc,0,2,0\nd,2,2,4\ne,,1,1\nf,1,1,2\n`;
    await choose('#method', 'kMeans');
    await finished(() => type('#clusters', '1'));
    await finished(() => drop(`${MARKUP}.csv`, csv));
    await shows('#plot-caption', '5 points. Left out 1 row');
    await shows('#file-caption', 'the header in line 1. Left out: name (text).');
    expect(await objective()).to.equal(8);
    await choose('#y', { label: 'z' });
    expect(await objective()).to.equal(20);
    expect(await page.locator('#x option').allTextContents()).to.deep.equal([MARKUP, 'y', 'z']);
  });

  it('fits dropped tables of the binary formats', async () => {
    for (const [name, format] of [
      ['fortran.npy', 'a NumPy array'],
      ['snappy.parquet', 'Parquet'],
      ['lz4.feather', 'Arrow'],
    ]) {
      await finished(() => drop(name, readFileSync(`test/fixtures/formats/${name}`)));
      await shows('#file-caption', `Read as ${format}.`);
      await shows('#plot-caption', /^12 points/);
    }
  });

  it('fits points drawn by mouse and by keyboard', async () => {
    await page.selectOption('#sample', 'drawn');
    await status('Draw some points.');
    await finished(() => page.click('#plot'));
    await shows('#plot-caption', /^12 points/);
    await page.keyboard.press('ArrowLeft');
    await finished(() => page.keyboard.press('Space'));
    await shows('#plot-caption', /^37 points/);
  });

  it('segments a dropped photograph by each method', async () => {
    await finished(() => page.click('#picture'));
    await finished(() => drop('cup.png', readFileSync('samples/coffee.png')));
    for (const method of ['kMeans', 'cMeans', 'meanShift', 'mixture']) {
      await choose('#method', method);
      const colors = await page.locator('#segmented').evaluate((canvas) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer)).size;
      });
      expect(colors).to.be.within(2, 30);
      expect(await page.textContent('#picture-caption')).to.contain(
        `cup.png: 240,000 pixels in ${colors} colours`,
      );
    }
  });

  it('aligns a pasted text, and keeps it as text', async () => {
    await finished(() => page.click('#text'));
    const corpus = await page.inputValue('#corpus');
    await finished(() =>
      type(
        '#corpus',
        `the girl has a white dog ||| la fille a un chien blanc\n${MARKUP} ||| ${MARKUP}\n${corpus}`,
      ),
    );
    const links = page.locator('#grids table').first().locator('.link');
    expect(await links.evaluateAll((cells) => cells.map(({ title }) => title))).to.deep.equal([
      'the – la',
      'girl – fille',
      'has – a',
      'a – un',
      'white – blanc',
      'dog – chien',
    ]);
    await shows('#grids th', MARKUP);
    expect(await page.locator('main img').count()).to.equal(0);
  });

  it('shows errors in the page, and recovers', async () => {
    await type('#clusters', '0');
    await shows('#error', /^Clusters: /);
    await finished(() => type('#clusters', '5'));
    await drop('few.csv', '1,2\n3,4\n');
    await shows('#error', 'only 2 rows');
    await drop('words.csv', 'a,b\nc,d\n');
    await shows('#error', 'words.csv has no rows of numbers');
    await drop('one.csv', 'a\n1\n');
    await shows('#error', 'one.csv needs at least two columns of numbers');
    await finished(() => page.click('#text'));
    expect(await page.isVisible('#error')).to.equal(false);
    await type('#corpus', `a ||| b\n${MARKUP}`);
    await shows('#error', `Line 2 needs one ||| between its two languages: ${MARKUP}`);
    await page.click('#picture');
    await drop('broken.png', 'not a picture');
    await shows('#error', 'broken.png is not a picture');
  });

  it('runs on the chosen device, and races them all to the same answer', async () => {
    await choose('#method', 'kMeans');
    const expected = await objective();
    await choose(
      '#device',
      await page.locator('#device option', { hasText: /^webgl2/ }).getAttribute('value'),
    );
    await status('on webgl2.');
    await page.click('#race');
    await status('won the race');
    const names = await page.locator('#lanes li > :first-child').allTextContents();
    expect(names.map((name) => name.split(' ')[0])).to.include.members([
      'webgpu',
      'webgl2',
      'webgl',
      'cpu',
    ]);
    for (const note of await page.locator('#lanes .note').allTextContents()) {
      expect(Number.parseFloat(note.replaceAll(',', ''))).to.be.closeTo(expected, expected / 1000);
    }
  });

  it("changes tabs by keyboard, and fits a phone's width", async () => {
    await page.setViewportSize({ width: 320, height: 640 });
    await page.focus('#points');
    for (const tab of ['text', 'picture', 'points']) {
      await finished(() => page.keyboard.press('ArrowLeft'));
      expect(await page.getAttribute(':focus[aria-selected=true]', 'id')).to.equal(tab);
      expect(await page.isVisible(`.stage > [data-tab=${tab}]`)).to.equal(true);
      expect(await page.evaluate('document.documentElement.scrollWidth')).to.equal(320);
    }
  });
});
