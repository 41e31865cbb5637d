import readExif from 'exif-reader';
import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';
import { messageOf } from '../../core/errors.js';
import { InputError } from '../../index.js';

/** Red, green, blue and alpha, a byte each. */
export interface Bitmap {
  readonly width: number;
  readonly height: number;
  readonly data: Buffer;
}

const MOST_MEGAPIXELS = 100;
const JPEG_QUALITY = 95;
const PNG_END = Buffer.from('0000000049454e44ae426082', 'hex');
/** Adobe's segment of a JPEG ends in 0 if the channels are RGB. jpeg-js would assume YCbCr. */
const ADOBE_TRANSFORM = /\xff\xee..Adobe.{6}(.)/s;

/** A broken Exif block need not spoil the picture. */
function orientationOf(exif?: Uint8Array): number {
  try {
    return (exif && readExif(Buffer.from(exif.subarray(1))).Image?.Orientation) ?? 1;
  } catch {
    return 1;
  }
}

/** Cameras store a picture as the sensor saw it, and note which way is up. */
function upright({ width, height, data }: Bitmap, orientation: number): Bitmap {
  const transposed = orientation >= 5;
  const flipsX = [2, 3, 7, 8].includes(orientation);
  const flipsY = [3, 4, 6, 7].includes(orientation);
  const turned = Buffer.alloc(data.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const from = (flipsY ? height - 1 - y : y) * width + (flipsX ? width - 1 - x : x);
      const to = transposed ? x * height + y : y * width + x;
      turned.writeUInt32BE(data.readUInt32BE(4 * from), 4 * to);
    }
  }
  return { width: transposed ? height : width, height: transposed ? width : height, data: turned };
}

function decodeJpeg(bytes: Buffer): Bitmap {
  const limits = { maxResolutionInMP: MOST_MEGAPIXELS, maxMemoryUsageInMB: 4096 };
  const colorTransform = ADOBE_TRANSFORM.exec(bytes.toString('latin1'))?.[1] !== '\0';
  const options = { ...limits, ...(!colorTransform && { colorTransform }) };
  const bitmap: Bitmap & { exifBuffer?: Uint8Array } = jpeg.decode(bytes, options);
  return upright(bitmap, orientationOf(bitmap.exifBuffer));
}

function decodePng(bytes: Buffer): Bitmap {
  // Some programs leave data after the end, which pngjs refuses.
  const end = bytes.indexOf(PNG_END);
  if (end < 0) throw new Error('it is cut short');
  const [width, height] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  if (width * height <= MOST_MEGAPIXELS * 1e6)
    return PNG.sync.read(bytes.subarray(0, end + PNG_END.length));
  throw new Error(
    `it has ${width} × ${height} pixels, and the limit is ${MOST_MEGAPIXELS} million`,
  );
}

export function decode(name: string, format: 'PNG' | 'JPEG', bytes: Buffer): Bitmap {
  try {
    return format === 'PNG' ? decodePng(bytes) : decodeJpeg(bytes);
  } catch (error) {
    throw new InputError(`Cannot read ${name} as a ${format} picture: ${messageOf(error)}.`);
  }
}

/** JPEG has no transparency, so the picture is laid on a white background. */
function onWhite(bitmap: Bitmap): Bitmap {
  const { data } = bitmap;
  // The last byte of each four is the alpha.
  const blend = (value: number, at: number): number => 255 - ((255 - value) * data[at | 3]) / 255;
  return { ...bitmap, data: Buffer.from(data.map(blend).buffer) };
}

/** Encodes as JPEG if `path` ends in .jpg or .jpeg, and otherwise as PNG. */
export function encode(path: string, bitmap: Bitmap): Buffer {
  if (/\.jpe?g$/i.test(path)) return jpeg.encode(onWhite(bitmap), JPEG_QUALITY).data;
  return PNG.sync.write(bitmap as PNG, { deflateStrategy: 0, deflateLevel: 6, filterType: 0 });
}
