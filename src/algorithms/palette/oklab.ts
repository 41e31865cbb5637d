// Ottosson's OKLab (2020), in which equal distances look about equally large.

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
  const l = Math.cbrt(0.4122214708 * red + 0.5363325363 * green + 0.0514459929 * blue);
  const m = Math.cbrt(0.2119034982 * red + 0.6806995451 * green + 0.1073969566 * blue);
  const s = Math.cbrt(0.0883024619 * red + 0.2817188376 * green + 0.6299787005 * blue);
  return [
    0.2104542553 * l + 0.793617785 * m - 0.0040720468 * s,
    1.9779984951 * l - 2.428592205 * m + 0.4505937099 * s,
    0.0259040371 * l + 0.7827717662 * m - 0.808675766 * s,
  ];
}

export function rgbOf([lightness, a, b]: readonly number[]): Rgb {
  const l = (lightness + 0.3963377774 * a + 0.2158037573 * b) ** 3;
  const m = (lightness - 0.1055613458 * a - 0.0638541728 * b) ** 3;
  const s = (lightness - 0.0894841775 * a - 1.291485548 * b) ** 3;
  return [
    levelOf(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
    levelOf(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
    levelOf(-0.0041960863 * l - 0.7034186147 * m + 1.707614701 * s),
  ];
}
