import { sampleIndices } from '../page/random.js';

/** The largest canvas that phones allow. */
const MOST_PIXELS = 2 ** 24;

/** An SVG file may declare any size, or none, so it is drawn at this one. */
const SVG_SIDE = 1024;

export interface Picture {
  readonly image: ImageData;
  readonly isScaledDown: boolean;
}

/** A picture's pixels, with their transparency. It takes an image element, since only that opens SVG. */
export async function readPicture(file: File): Promise<Picture> {
  const element = new Image();
  const isSvg = file.type === 'image/svg+xml' || /\.svg$/i.test(file.name);
  element.src = URL.createObjectURL(isSvg ? file.slice(0, file.size, 'image/svg+xml') : file);
  try {
    await new Promise((resolve, reject) =>
      Object.assign(element, { onload: resolve, onerror: reject }),
    );
  } catch {
    throw new Error(`${file.name} is not a picture that this browser can read.`);
  } finally {
    URL.revokeObjectURL(element.src);
  }
  const sides = [element.naturalWidth || SVG_SIDE, element.naturalHeight || SVG_SIDE];
  const scale = isSvg
    ? SVG_SIDE / Math.max(...sides)
    : Math.min(1, Math.sqrt(MOST_PIXELS / (sides[0] * sides[1])));
  const [width, height] = sides.map((side) => Math.max(1, Math.floor(side * scale)));
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  if (!context) throw new Error('This browser could not open a canvas.');
  context.drawImage(element, 0, 0, width, height);
  const image = context.getImageData(0, 0, width, height);
  if (!image.data.some((value, at) => at % 4 === 3 && value > 0))
    throw new Error(`${file.name} is wholly transparent.`);
  return { image, isScaledDown: !isSvg && scale < 1 };
}

/** A random choice of the pixels that can be seen, as a picture of one line. */
export function somePixels(
  { data }: ImageData,
  most: number,
): { width: number; height: number; data: number[] } {
  const visible = new Uint32Array(data.length / 4)
    .map((_, i) => i)
    .filter((i) => data[4 * i + 3] > 0);
  const picked = sampleIndices(visible.length, most).map((at) => visible[at]);
  return {
    width: picked.length,
    height: 1,
    data: picked.flatMap((i) => [...data.subarray(4 * i, 4 * i + 4)]),
  };
}

export function paint(canvas: HTMLCanvasElement, image: ImageData): void {
  Object.assign(canvas, { width: image.width, height: image.height });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
}

/** Each pixel in its cluster's colour, and as transparent as it was. */
export function recolored(
  image: ImageData,
  labels: ArrayLike<number>,
  colors: readonly (readonly number[])[],
): ImageData {
  const result = new ImageData(image.width, image.height);
  for (let i = 0; i < labels.length; i++) {
    const alpha = image.data[4 * i + 3];
    if (alpha === 0) continue;
    for (let c = 0; c < 3; c++) result.data[4 * i + c] = colors[labels[i]][c];
    result.data[4 * i + 3] = alpha;
  }
  return result;
}
