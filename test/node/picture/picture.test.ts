import { expect } from 'chai';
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
  const read = async (bytes) => (await openDataFile(folder.write('picture', bytes), {})).load();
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

  it('does not convert a JPEG that says its channels are RGB', async () => {
    // Grey is stored as its luminance, and 128 twice.
    const grey = jpegOf([50, 50, 50], [50, 50, 50]);
    const { data } = await read(withSegment(grey, 'ffee', '41646f626500640000000000'));
    expectClose(data.subarray(0, 3), [50, 128, 128], 1 / 255, 255);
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
    await expectRejection(read(pngOf(RED, BLUE).subarray(0, 60)), 'InputError', /cut short/);
    await expectRejection(read(jpegOf(RED, BLUE).subarray(0, 630)), 'InputError', /as a JPEG/);
    await expectRejection(read(pngOf([1, 0], [2, 0])), 'InputError', /Every pixel/);
  });
});
