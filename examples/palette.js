// Finds a palette of three colours. In a browser, pass a canvas's ImageData instead.
import { palette } from 'gpu-em';

const data = Uint8Array.of(
  250, 10, 20, 255,   240, 20, 10, 255, // two reds
  10, 200, 90, 255,   20, 210, 80, 255, // two greens
  0, 0, 250, 255,     0, 0, 0, 0, // a blue, and a transparent pixel
);
const { colors, labels } = await palette({ data, width: 2, height: 3 }, { nColors: 3 });
for (const { hex, share } of colors) console.log(hex, share);
console.log('labels', labels);
