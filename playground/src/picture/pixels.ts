const MOST_PIXELS = 240_000;

/** A picture's pixels, scaled down if there are many, and on white where it is transparent. */
export async function readPixels(file: File): Promise<ImageData> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error(`${file.name} is not a picture that this browser can read.`);
  });
  const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (bitmap.width * bitmap.height)));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale));
  const context = new OffscreenCanvas(width, height).getContext('2d');
  if (!context) throw new Error('This browser could not open a canvas.');
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return context.getImageData(0, 0, width, height);
}

export function paint(canvas: HTMLCanvasElement, image: ImageData): void {
  Object.assign(canvas, { width: image.width, height: image.height });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
}

/** Each pixel in its cluster's colour. */
export function recolored(
  { width, height }: ImageData,
  labels: Int32Array,
  colors: number[][],
): ImageData {
  const image = new ImageData(width, height);
  const opaque = colors.map((color) => Uint8ClampedArray.of(...color, 255));
  labels.forEach((label, i) => {
    image.data.set(opaque[label], 4 * i);
  });
  return image;
}
