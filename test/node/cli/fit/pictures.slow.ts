import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { decode } from 'fast-png';
import jpeg from 'jpeg-js';
import { useCommand } from '../../../support/command.js';
import { expectClose } from '../../../support/expect.js';
import { BLUE, jpegOf, pixels, pngOf, RED } from '../../../support/pictures.js';

describe('gpu-em on a picture', () => {
  const cli = useCommand();
  const painted = () => decode(cli.read('out.png', null)).data;
  const opaque = pixels([...RED, 255], [...BLUE, 255]);
  const near = (color) => color.map((value) => value + 4);

  for (const command of ['gmm -k 2', 'cmeans -k 2', 'kmeans -k 2', 'meanshift --bandwidth 20']) {
    it(`${command} prints the palette, and writes the segments`, async () => {
      const { stdout } = await cli.run(`${command} --out out.png`, { input: pngOf(RED, BLUE) });
      expect(stdout)
        .to.match(/25\.0% +200 +40 +40 +#c82828/)
        .and.to.match(/75\.0%.*#143cdc/);
      expect([...painted()]).to.deep.equal(opaque);
    });
  }

  for (const [title, input, expected, tolerance = 0] of [
    ['a palette', pngOf([1], [0], { palette: [BLUE, RED] }), opaque],
    ['grey', pngOf([30], [90]), pixels([30, 30, 30, 255], [90, 90, 90, 255])],
    ['alpha', pngOf([...RED, 9], [...BLUE, 200]), pixels([...RED, 9], [...BLUE, 200])],
    ['a JPEG', jpegOf(RED, BLUE), opaque, 2 / 255],
  ] as const) {
    it(`segments ${title}`, async () => {
      await cli.run('kmeans -k 2 --out out.png', { input });
      expectClose(painted(), expected, tolerance, 255);
    });
  }

  it('paints another picture with a saved palette, as a JPEG', async () => {
    await cli.run('kmeans -k 2 --save palette.json', { input: pngOf(RED, BLUE) });
    await cli.run('predict palette.json --out out.jpg', { input: pngOf(near(RED), near(BLUE)) });
    expectClose(jpeg.decode(cli.read('out.jpg', null)).data, opaque, 2 / 255, 255);
  });

  it('is what npm start runs', () => {
    const flags = ['--max-iter', '2', '--tol', '0', '--out', cli.path('out.png')];
    const { status, stdout, stderr } = spawnSync('npm', ['start', '--', ...flags]);
    expect(status, String(stderr)).to.equal(0);
    expect(String(stdout)).to.match(/240,000 pixels.*\nDevice [^]*#[\da-f]{6}[^]*\nTime /);
    const { width, data } = decode(cli.read('out.png', null));
    expect(width).to.equal(decode(readFileSync('samples/coffee.png')).width);
    expect(new Set(new Uint32Array(data.slice().buffer))).to.have.length(8);
  });
});
