import { expect } from 'chai';
import { lightOf, oklabOf, rgbOf } from '../../../src/algorithms/palette/oklab.js';

describe('OKLab', () => {
  it('brings every colour of sRGB back to itself', () => {
    const light = Array.from({ length: 256 }, (_, level) => lightOf(level));
    let changed = 0;
    for (let color = 0; color < 2 ** 24; color++) {
      const rgb = rgbOf(oklabOf(light[color >> 16], light[(color >> 8) & 255], light[color & 255]));
      if (((rgb[0] << 16) | (rgb[1] << 8) | rgb[2]) !== color) changed++;
    }
    expect(changed).to.equal(0);
  });
});
