import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { buildSync } from 'esbuild';
import { PNG } from 'pngjs';
import { usePlayground } from './visitor.js';

/** Of 40 × 10 pixels, 75 are red, 25 are blue, and the rest are clear. */
function logo() {
  const png = new PNG({ width: 40, height: 10 });
  for (let i = 0; i < 100; i++) png.data.set(i < 75 ? [255, 0, 0, 255] : [0, 0, 255, 255], 4 * i);
  return png;
}

const SVG = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4">
  <rect width="2" height="4" fill="#102030"/><rect x="2" width="1" height="4" fill="#ffaa00"/>
</svg>`;

describe("the playground's pictures", () => {
  const visit = usePlayground();
  const swatches = (user) => user.texts('#swatches :is(code, b)');

  it("keeps a logo's transparency, and counts the colours that it finds", async () => {
    const user = await visit('picture');
    await user.drop('logo.png', PNG.sync.write(logo()));
    for (const method of ['palette', 'GaussianMixture', 'KMeans', 'MeanShift']) {
      await user.choose('#picture-method', method);
      expect(await swatches(user), method).to.deep.equal(['#ff0000', '75%', '#0000ff', '25%']);
      expect(await user.text('#segmented + figcaption')).to.equal('In 2 colours');
      expect(await user.text('#warnings'), method).to.equal('');
      const saved = PNG.sync.read(readFileSync(await user.save('Picture .png')));
      expect(saved.data.equals(logo().data), method).to.equal(true);
    }
    expect(JSON.parse(await user.saved('Palette .json'))[1]).to.deep.equal({
      rgb: [0, 0, 255],
      hex: '#0000ff',
      share: 0.25,
    });
    expect(await user.saved('Palette .css')).to.contain('--color-1: #ff0000;');
    expect(new Set(await user.runCode()).size).to.equal(2);
  });

  it('finds only the colours of a logo with round edges', async () => {
    const user = await visit('picture');
    const round = SVG.replace('<rect width', '<rect rx="1" width').replace('x="2"', 'x="3" rx="1"');
    await user.drop('round.svg', round);
    expect(await user.texts('#swatches code')).to.deep.equal(['#102030', '#ffaa00']);
  });

  it('opens an SVG file that has no size, and gives code that finds the same palette', async () => {
    const user = await visit('picture');
    await user.pick('#picture-file', { 'my #1.svg': SVG });
    expect(await swatches(user)).to.deep.equal(['#102030', '67%', '#ffaa00', '33%']);

    const code = await user.saved('Code');
    const { page } = user;
    const imports = { 'gpu-em': './library/index.js' };
    const html = `<script type="importmap">${JSON.stringify({ imports })}</script><script type="module" src="code.js"></script>`;
    const { outputFiles } = buildSync({
      entryPoints: ['dist/browser/index.js'],
      bundle: true,
      format: 'esm',
      write: false,
      logLevel: 'error',
    });
    const files = {
      'own.html': ['text/html', html],
      'code.js': ['text/javascript', code],
      'index.js': ['text/javascript', outputFiles[0].text],
      'my%20%231.svg': ['image/svg+xml', SVG],
    };
    await page.route('**/*', (route) => {
      const [contentType, body] = files[route.request().url().split('/').at(-1)] ?? [];
      return route.fulfill({ status: body ? 200 : 404, contentType, body });
    });
    const [printed] = await Promise.all([
      page.waitForEvent('console', (message) => message.type() === 'log'),
      page.goto(new URL('own.html', page.url()).href),
    ]);
    expect(printed.text()).to.equal('#102030\n#ffaa00');
  });

  it('paints a photograph in as many colours as it says, and keeps it after a wrong file', async () => {
    const user = await visit('picture');
    await user.fill('#colors', '4');
    for (const method of ['GaussianMixture', 'FuzzyCMeans', 'palette']) {
      await user.choose('#picture-method', method);
      const colors = await user.page.locator('#segmented').evaluate((canvas) => {
        const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
        return new Set(new Uint32Array(data.buffer)).size;
      });
      expect([colors, await user.count('#swatches li')], method).to.deep.equal([4, 4]);
      expect(await user.text('#segmented + figcaption')).to.match(/^In 4 colours/);
    }
    await user.drop('broken.png', 'not a picture');
    expect(await user.text('#refusal')).to.contain('broken.png is not a picture');
    expect(await user.count('#swatches li')).to.equal(4);
    await user.fill('#colors', '257');
    expect(await user.text('#error')).to.match(/^“Colours” must be a whole number from 1 to 256/);
    await user.expectNoResult();
  });
});
