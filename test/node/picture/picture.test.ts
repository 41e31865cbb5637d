import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { decode } from 'fast-png';
import { openDataFile } from '../../../src/node/cli/data-files.js';
import { useFolder } from '../../support/command.js';
import { expectClose, expectRejection } from '../../support/expect.js';
import {
  BLUE,
  HEIGHT,
  jpegOf,
  pixels,
  pngOf,
  RED,
  WIDTH,
  withOrientation,
  withSegment,
} from '../../support/pictures.js';

describe('the picture reader', () => {
  const folder = useFolder();
  const open = (bytes, options = {}) => openDataFile(folder.write('picture', bytes), options);
  const read = async (bytes) => (await open(bytes)).load();
  const fixture = (name) => readFileSync(`test/fixtures/${name}`);
  const INK = [0x20, 0x60, 0xc8];
  const deep = (color) => color.map((value) => 257 * value);

  const FORMS = {
    'a PNG': pngOf(RED, BLUE),
    'a 16-bit PNG': pngOf(deep(RED), deep(BLUE), { depth: 16 }),
    'a palette': pngOf([1], [0], { palette: [BLUE, RED] }),
    'half-transparent pixels': pngOf([...RED, 128], [...BLUE, 255]),
    'a PNG with data after its end': Buffer.concat([pngOf(RED, BLUE), Buffer.from('more')]),
  };
  for (const [title, bytes] of Object.entries(FORMS)) {
    it(`reads ${title}`, async () => {
      expect(Array.from((await read(bytes)).data)).to.deep.equal(pixels(RED, BLUE));
    });
  }

  it('reads grey as one column, and leaves out transparent pixels', async () => {
    const { data, columns } = await read(pngOf([30, 255], [90, 0]));
    expect(columns).to.equal(1);
    expect(Array.from(data)).to.deep.equal(Array((WIDTH * HEIGHT) / 4).fill(30));
  });

  it('reads a JPEG', async () => {
    expectClose((await read(jpegOf(RED, BLUE))).data, pixels(RED, BLUE), 2 / 255, 255);
  });

  for (const [name, color] of Object.entries({
    'formats/grey.jpg': [89],
    'formats/ycbcr-progressive.jpg': INK,
    'formats/rgb-adobe.jpg': INK,
    'files/rgb-components.jpg': INK,
    'formats/cmyk.jpg': INK,
    'formats/cmyk-unmarked.jpg': INK,
    'formats/ycck.jpg': INK,
  })) {
    it(`finds the colour space of ${name}`, async () => {
      expectClose((await read(fixture(name))).data.subarray(0, color.length), color, 2 / 255, 255);
    });
  }

  it("trusts JFIF's segment over Adobe's, and no segment of a thumbnail", async () => {
    const adobe = '41646f626500640000000000';
    const plain = (await read(jpegOf(RED, BLUE))).data;
    for (const [marker, content] of [
      ['ffee', adobe],
      ['ffed', `ffd8ffee000e${adobe}ffd9`],
    ]) {
      expect((await read(withSegment(jpegOf(RED, BLUE), marker, content))).data).to.eql(plain);
    }
  });

  it('reads the picture, and not the thumbnail inside it', async () => {
    expect((await read(fixture('files/thumbnail-inside.png'))).data).to.have.length(64);
  });

  it('weighs a pixel by its alpha, in one piece and in chunks', async () => {
    const file = await open(pngOf([...RED, 51], [...BLUE, 255]));
    const chunk = (await file.chunks().next()).value;
    for (const { sampleWeight } of [await file.load(), chunk]) {
      expect([...sampleWeight]).to.deep.equal(pixels(0.2, 1));
    }
    expect((await read(pngOf([...RED, 0], [...BLUE, 255]))).sampleWeight).to.equal(undefined);
  });

  it('leaves out the channels of --exclude', async () => {
    const { data } = await (await open(pngOf(RED, BLUE), { exclude: ['green'] })).load();
    expect([...data]).to.deep.equal(pixels([200, 40], [20, 220]));
    await expectRejection(open(pngOf(RED, BLUE), { exclude: ['1-3'] }), 'InputError', /no channel/);
  });

  it('paints a 16-bit picture in 16 bits', async () => {
    const file = await open(pngOf([900, 65535], [1100, 300], { depth: 16 }));
    const labels = Int32Array.from(pixels(0, 1));
    const labeller = { centers: [[901 / 257], [1099 / 257]], assign: async () => ({ labels }) };
    await file.write(folder.path('out.png'), labeller);
    const expected = pixels([901, 901, 901, 65535], [1099, 1099, 1099, 300]);
    expect([...decode(folder.read('out.png', null)).data]).to.deep.equal(expected);
  });

  it("turns a camera's picture upright", async () => {
    const firstRedPixel = async (orientation) => {
      const { data } = await read(withOrientation(jpegOf(RED, BLUE), orientation));
      return data.findIndex((value, at) => at % 3 === 0 && value > 128) / 3;
    };
    expect(await firstRedPixel(1)).to.equal(0);
    expect(await firstRedPixel(3)).to.equal(0.75 * WIDTH);
    expect(await firstRedPixel(8)).to.equal(0.75 * WIDTH * HEIGHT);
  });

  it('refuses a picture that is cut short, empty or too large', async () => {
    const huge = pngOf(RED, BLUE);
    huge.writeUInt32BE(2 ** 30, 16);
    await expectRejection(read(huge), 'InputError', /the limit is 100 million/);
    huge.writeUInt32BE(2 ** 20, 16);
    await expectRejection(read(huge), 'InputError', /too short for its 1048576 × 16 pixels/);
    await expectRejection(read(pngOf(RED, BLUE).subarray(0, 60)), 'InputError', /cut short/);
    await expectRejection(read(jpegOf(RED, BLUE).subarray(0, 630)), 'InputError', /as a JPEG/);
    await expectRejection(read(pngOf([1, 0], [2, 0])), 'InputError', /Every pixel/);
  });
});
