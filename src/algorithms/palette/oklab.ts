// Ottosson's OKLab (2020), in which equal distances look about equally large.
// Six decimals of its matrices bring every colour of sRGB back to itself.

/** Red, green and blue in sRGB, from 0 to 255. */
export type Rgb = [number, number, number];

/** The light that a level of sRGB stands for, from 0 to 1. */
export function lightOf(level: number): number {
  const value = level / 255;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

/** The nearest level that sRGB has. */
function levelOf(light: number): number {
  const value = light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055;
  return Math.round(255 * Math.min(Math.max(value, 0), 1));
}

/** From the light of each channel. */
export function oklabOf(red: number, green: number, blue: number): number[] {
  const l = Math.cbrt(0.412221 * red + 0.536333 * green + 0.051446 * blue);
  const m = Math.cbrt(0.211903 * red + 0.6807 * green + 0.107397 * blue);
  const s = Math.cbrt(0.088302 * red + 0.281719 * green + 0.629979 * blue);
  return [
    0.210454 * l + 0.793618 * m - 0.004072 * s,
    1.977998 * l - 2.428592 * m + 0.450594 * s,
    0.025904 * l + 0.782772 * m - 0.808676 * s,
  ];
}

export function rgbOf([lightness, a, b]: readonly number[]): Rgb {
  const l = (lightness + 0.396338 * a + 0.215804 * b) ** 3;
  const m = (lightness - 0.105561 * a - 0.063854 * b) ** 3;
  const s = (lightness - 0.089484 * a - 1.291486 * b) ** 3;
  return [
    levelOf(4.076742 * l - 3.307712 * m + 0.23097 * s),
    levelOf(-1.268438 * l + 2.609757 * m - 0.341319 * s),
    levelOf(-0.004196 * l - 0.703419 * m + 1.707615 * s),
  ];
}

export function squaredDistance(one: readonly number[], other: readonly number[]): number {
  const lightness = one[0] - other[0];
  const a = one[1] - other[1];
  const b = one[2] - other[2];
  return lightness * lightness + a * a + b * b;
}

/** The first, if several are equally near. */
export function nearestOf(centers: readonly number[][], point: readonly number[]): number {
  let nearest = 0;
  let least = Infinity;
  for (let k = 0; k < centers.length; k++) {
    const square = squaredDistance(centers[k], point);
    if (square >= least) continue;
    least = square;
    nearest = k;
  }
  return nearest;
}
