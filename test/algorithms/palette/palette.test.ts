import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { Random } from '../../../src/core/random.js';
import { palette } from '../../../src/index.js';
import { onEach } from '../../support/backends.js';
import { expectRejection, rejection } from '../../support/expect.js';
import { distance, imageOf, meanError, oklab, pointsOf } from '../../support/images.js';

const hexes = ({ colors }) => colors.map(({ hex }) => hex);

function noise(pixels) {
  const random = new Random(1);
  const data = new Uint8ClampedArray(4 * pixels).map(() => 255 * random.uniform());
  return { data, width: pixels, height: 1 };
}

/** What holds for every palette. Two ways to OKLab agree to about 1e-4. */
function expectSound(image, { colors, labels }, nColors) {
  expect(new Set(hexes({ colors })).size)
    .to.equal(colors.length)
    .and.at.most(nColors);
  const centers = colors.map(({ rgb }) => oklab(rgb));
  const weights = colors.map(() => 0);
  const wrong = pointsOf(image).findIndex((point, i) => {
    const alpha = image.data[4 * i + 3];
    if (alpha === 0) return labels[i] !== -1;
    weights[labels[i]] += alpha;
    const distances = centers.map((center) => distance(point, center));
    return !(distances[labels[i]] <= Math.min(...distances) + 1e-4);
  });
  expect(wrong, 'the first pixel with a wrong label').to.equal(-1);
  expect(weights)
    .to.deep.equal(weights.toSorted((a, b) => b - a))
    .and.not.include(0);
  const whole = weights.reduce((sum, weight) => sum + weight, 0);
  expect(colors.map(({ share }) => share)).to.deep.equal(weights.map((weight) => weight / whole));
}

onEach('palette', (backend) => {
  it('gives a picture of three colours exactly those, however close', async () => {
    const image = imageOf([1, 255, 254, 255], [5, 255, 255, 255], [2, 254, 255, 255]);
    const { colors, labels } = await palette(image, { backend });
    expect(colors).to.deep.equal([
      { rgb: [255, 255, 255], hex: '#ffffff', share: 5 / 8 },
      { rgb: [254, 255, 255], hex: '#feffff', share: 2 / 8 },
      { rgb: [255, 254, 255], hex: '#fffeff', share: 1 / 8 },
    ]);
    expect(labels).to.deep.equal(Int32Array.of(2, 0, 0, 0, 0, 0, 1, 1));
  });

  it('joins like colours', async () => {
    const image = imageOf([2, 198, 0, 0], [2, 202, 0, 0], [1, 0, 10, 248], [1, 0, 10, 252]);
    expect(hexes(await palette(image, { nColors: 2, backend }))).to.deep.equal([
      '#c80000',
      '#000afa',
    ]);
  });
});

describe('palette', () => {
  it("leaves out a logo's transparent pixels, and weighs the others by their alpha", async () => {
    const image = imageOf([6, 0, 0, 0, 0], [1, 255, 0, 0], [3, 0, 0, 255, 17]);
    const { colors, labels } = await palette(image);
    expect(colors).to.deep.equal([
      { rgb: [255, 0, 0], hex: '#ff0000', share: 5 / 6 },
      { rgb: [0, 0, 255], hex: '#0000ff', share: 1 / 6 },
    ]);
    expect([...labels]).to.deep.equal([-1, -1, -1, -1, -1, -1, 0, 1, 1, 1]);
  });

  it('finds no colour in a wholly transparent picture', async () => {
    const found = await palette(imageOf([2, 9, 9, 9, 0]));
    expect(found).to.deep.equal({ colors: [], labels: Int32Array.of(-1, -1) });
  });

  it('finds the middle in OKLab', async () => {
    // A grey's lightness is the cube root of its light, so a lightness of 1/2 is level 99.
    const image = imageOf([1, 0, 0, 0], [5, 255, 255, 255, 51]);
    expect(hexes(await palette(image, { nColors: 1 }))).to.deep.equal(['#636363']);
  });

  it("keeps a logo's own colours, in spite of its soft edges", async () => {
    const edges = [0.2, 0.4, 0.6, 0.8].map((mix) => [5, 200 * mix, 40, 220 * (1 - mix)]);
    const image = imageOf([90, 200, 40, 0], [60, 0, 40, 220], ...edges);
    expect(hexes(await palette(image, { nColors: 2 }))).to.deep.equal(['#c82800', '#0028dc']);
  });

  it("finds no colours in a canvas's rounding of soft edges, but keeps a shadow", async () => {
    const fromCanvas = (rgb, alpha) =>
      rgb.map((level) => Math.round((Math.round((level * alpha) / 255) * 255) / alpha));
    const shape = (pixels, rgb) => [
      [pixels, ...rgb],
      ...Array.from({ length: 254 }, (_, i) => [1, ...fromCanvas(rgb, i + 1), i + 1]),
    ];
    const shadow = [200, 0, 0, 0, 20];
    const image = imageOf(...shape(90, [201, 43, 41]), ...shape(60, [20, 60, 220]), shadow);
    const found = await palette(image);
    expect(hexes(found)).to.deep.equal(['#c92b29', '#143cdc', '#000000']);
    expectSound(image, found, 8);
  });

  it('keeps every level of grey, up to 256 colours', async () => {
    const greys = Array.from({ length: 256 }, (_, level) => [level, level, level]);
    const { colors } = await palette(imageOf(...greys.map((rgb) => [1, ...rgb])), { nColors: 256 });
    expect(colors.map(({ rgb }) => rgb)).to.deep.equal(greys);
  });

  it('is sound for any small picture, and exact if that has few enough colours', async () => {
    const level = fc.oneof(fc.constantFrom(0, 1, 254, 255), fc.nat(255));
    const run = fc.tuple(fc.integer({ min: 1, max: 5 }), level, level, level, level);
    const property = async (runs, nColors) => {
      const image = imageOf(...runs);
      const found = await palette(image, { nColors });
      expectSound(image, found, nColors);
      const own = new Set(runs.filter((one) => one[4] > 0).map((one) => one.slice(1, 4).join()));
      if (own.size <= nColors)
        expect(found.colors.map(({ rgb }) => rgb.join())).to.have.members([...own]);
    };
    const pictures = fc.array(run, { minLength: 1, maxLength: 12 });
    await fc.assert(fc.asyncProperty(pictures, fc.integer({ min: 1, max: 10 }), property), {
      seed: 1,
      numRuns: 60,
    });
  });

  it('is sound where its centres lie about a level apart', async () => {
    const runs = Array.from({ length: 64 }, (_, i) => [
      1,
      200 + (i & 3),
      200 + ((i >> 2) & 3),
      200 + (i >> 4),
    ]);
    const image = imageOf(...runs);
    expectSound(image, await palette(image, { nColors: 40 }), 40);
  });

  it('is sound for more colours than the histogram has bins', async () => {
    const image = noise(50_000);
    const found = await palette(image, { nColors: 3 });
    expect(found.colors).to.have.length(3);
    expectSound(image, found, 3);
  });

  it("comes closer to a photograph than scikit-learn's k-means on all its pixels", async () => {
    const image = PNG.sync.read(readFileSync('samples/coffee.png'));
    const { colors } = await palette(image);
    const error = meanError(
      pointsOf(image),
      colors.map(({ rgb }) => rgb),
    );
    // KMeans(8, n_init=10, random_state=0) in OKLab.
    expect(error).to.be.below(0.03448);
  });

  it('lets a timer abort it', async () => {
    const image = { data: new Uint8Array(4e7).fill(255), width: 1e4, height: 1e3 };
    const aborting = new AbortController();
    setTimeout(() => aborting.abort('enough'));
    expect(await rejection(palette(image, { signal: aborting.signal }))).to.equal('enough');
  });

  it('takes a plain array, and refuses what is no picture', async () => {
    const pixel = (...data) => ({ data, width: 1, height: 1 });
    expect(hexes(await palette(pixel(1, 2, 3, 4)))).to.deep.equal(['#010203']);
    for (const [image, options, message] of [
      [undefined, {}, /pass an ImageData/],
      [[[1, 2, 3]], {}, /pass an ImageData/],
      [{ width: 1, height: 1 }, {}, /pass an ImageData/],
      [pixel(1, 2, 3), {}, /needs 4 RGBA values, but has 3\. Give red, green, blue and alpha/],
      [{ data: [], width: 0, height: 0 }, {}, /empty/],
      [pixel(1, 0.5, 3, 4), {}, /whole numbers from 0 to 255/],
      [pixel(1, 2, 3, 256), {}, /whole numbers from 0 to 255/],
      [pixel(1, 2, 3, 4), { nColors: 257 }, /nColors must be a whole number from 1 to 256/],
      [pixel(1, 2, 3, 4), { nColours: 2 }, /Did you mean nColors/],
    ]) {
      await expectRejection(palette(image, options), 'InputError', message);
    }
    await expectRejection(
      palette(pixel(1, 2, 3, 4), { backend: 'webgl2' }),
      'BackendError',
      /not available/,
    );
  });
});
