// `palette` beside the quantisers on npm. `PHOTOS` names a folder of more photographs, and
// `LARGE_PHOTO` one to time. Without it, the sample photograph is enlarged.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect } from 'chai';
import { palette } from 'gpu-em';
import { Random } from '../src/core/random.js';
import { decode } from '../src/node/picture/codecs.js';
import { meanError, pointsOf } from '../test/support/images.js';
import { record } from './harness.js';
import { hasPackage } from './peers/install.js';
import { QUANTISERS } from './peers/quantisers.js';
import { count } from './support/jobs.js';
import { scaled } from './support/settings.js';
import { clocked, measure } from './support/timing.js';

const { PHOTOS, LARGE_PHOTO } = process.env;
const SAMPLE = 'samples/coffee.png';

const read = (path) => decode(path, /\.png$/i.test(path) ? 'PNG' : 'JPEG', readFileSync(path));

/** With a camera's noise, since repeated pixels would be easy. */
function enlarged({ data, width, height }, pixels) {
  const scale = Math.sqrt(pixels / (width * height));
  const large = { width: Math.ceil(scale * width), height: Math.ceil(scale * height) };
  const random = new Random(1);
  const valueAt = (_, at) => {
    const [x, y] = [(at >> 2) % large.width, Math.floor((at >> 2) / large.width)];
    const pixel = Math.floor(y / scale) * width + Math.floor(x / scale);
    return at % 4 === 3 ? 255 : data[4 * pixel + (at % 4)] + 3 * random.normal();
  };
  return { ...large, data: new Uint8ClampedArray(4 * large.width * large.height).map(valueAt) };
}

async function ours(image, nColors) {
  const { colors } = await palette(image, { nColors, backend: 'cpu' });
  return colors.map(({ rgb }) => rgb);
}

async function eachContender(work, judge) {
  for (const [on, find] of Object.entries({ cpu: ours, ...QUANTISERS })) {
    const isThere = find === ours || hasPackage(on);
    record({ work, on, ...(isThere ? await judge(find) : { note: 'missing: not installed' }) });
  }
}

describe('palettes, beside npm', () => {
  const more = PHOTOS ? readdirSync(PHOTOS).map((name) => join(PHOTOS, name)) : [];
  for (const path of [SAMPLE, ...more]) {
    it(`mean error in OKLab: ${basename(path)}`, async () => {
      const image = read(path);
      const points = pointsOf(image);
      for (const nColors of [4, 8, 16]) {
        await eachContender(`${basename(path)} in ${nColors} colours`, async (find) => {
          // Every palette is judged as if each pixel took its nearest colour in OKLab.
          const colors = await find(image, nColors);
          const error = Number(meanError(points, colors).toPrecision(4));
          return { error, note: `mean error ${error}, with ${colors.length} colours` };
        });
      }
    });
  }

  it('time: a large photograph', async () => {
    const image = LARGE_PHOTO ? read(LARGE_PHOTO) : enlarged(read(SAMPLE), scaled(12e6));
    const name = `${basename(LARGE_PHOTO ?? SAMPLE)}, ${count(image.width * image.height)} pixels`;
    await eachContender(`${name} in 8 colours`, async (find) => {
      const run = () => clocked(async () => ({ colors: await find(image, 8) }));
      const { ms, colors } = await measure(run);
      expect(colors).to.have.length.within(7, 8);
      return { ms };
    });
  });
});
