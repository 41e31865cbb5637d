import readExif from 'exif-reader';
import jpeg from 'jpeg-js';
import { check } from '../../formats/damage.js';
import { type Bitmap, checkSize, levelsPerUnit, MOST_MEGAPIXELS } from './bitmap.js';

const QUALITY = 95;
const MARKERS = { jfif: 0xe0, adobe: 0xee, scan: 0xda };
/** The frames that jpeg-js decodes: baseline, extended and progressive. */
const HUFFMAN_FRAMES = [0xc0, 0xc1, 0xc2];
const OTHER_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];
/** Adobe's segment, saying that the channels are not transformed. */
const UNTRANSFORMED = Buffer.from('ffee000e41646f626500640000000000', 'hex');

interface Segment {
  readonly marker: number;
  readonly content: Buffer;
}

/** The segments before the first scan. Those of a thumbnail lie inside one, and are passed over. */
function segmentsOf(bytes: Buffer): Segment[] {
  const segments: Segment[] = [];
  let at = bytes.indexOf(0xff, 2);
  while (at >= 0 && at + 4 <= bytes.length && bytes[at + 1] !== MARKERS.scan) {
    const marker = bytes[at + 1];
    const isPadding = marker === 0xff || marker === 0;
    const end = isPadding ? at + 1 : at + 2 + bytes.readUInt16BE(at + 2);
    if (!isPadding) segments.push({ marker, content: bytes.subarray(at + 4, end) });
    at = bytes.indexOf(0xff, end);
  }
  return segments;
}

/** Checks the frame's header, and returns the names of its channels, a letter each. */
function channelsOf(segments: Segment[], fileBytes: number): string {
  const isOther = segments.some(({ marker }) => OTHER_FRAMES.includes(marker));
  const frame = segments.find(({ marker }) => HUFFMAN_FRAMES.includes(marker))?.content;
  check(!isOther && frame?.[0] !== 12, 'it is lossless, 12-bit or arithmetically coded');
  if (!frame) return '';
  // A block of 8 × 8 pixels takes at least a bit.
  checkSize(frame.readUInt16BE(3), frame.readUInt16BE(1), 64 * 8 * fileBytes);
  return String.fromCharCode(
    ...frame.subarray(6, 6 + 3 * frame[5]).filter((_, at) => at % 3 === 0),
  );
}

/** A broken Exif block need not spoil the picture. */
function orientationOf(exif?: Uint8Array): number {
  try {
    return (exif && readExif(Buffer.from(exif.subarray(1))).Image?.Orientation) ?? 1;
  } catch {
    return 1;
  }
}

/** Cameras store a picture as the sensor saw it, and note which way is up. */
function upright({ width, height, data }: jpeg.BufferRet, orientation: number): Bitmap {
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

/**
 * No field of a JPEG names its colour space, so this decides as libjpeg does. Three channels are
 * YCbCr under a JFIF segment. Otherwise Adobe's segment tells them from RGB, or else their names
 * do. Four channels are CMYK, unless Adobe's segment says YCCK.
 */
export function decodeJpeg(bytes: Buffer): Bitmap {
  const segments = segmentsOf(bytes);
  const find = (marker: number, name: string): Buffer | undefined =>
    segments.find((one) => one.marker === marker && one.content.indexOf(name) === 0)?.content;
  const [jfif, adobe] = [find(MARKERS.jfif, 'JFIF\0'), find(MARKERS.adobe, 'Adobe')];
  const channels = channelsOf(segments, bytes.length);
  const isTransformed = adobe ? adobe[11] !== 0 : channels.length < 4 && channels !== 'RGB';
  const colorTransform = isTransformed || (channels.length === 3 && jfif !== undefined);

  // jpeg-js refuses four channels unless Adobe's segment is there.
  const marked = Buffer.concat([bytes.subarray(0, 2), UNTRANSFORMED, bytes.subarray(2)]);
  const options = { colorTransform, maxResolutionInMP: MOST_MEGAPIXELS, maxMemoryUsageInMB: 4096 };
  const bitmap: jpeg.BufferRet & { exifBuffer?: Uint8Array } = jpeg.decode(marked, options);
  return upright(bitmap, orientationOf(bitmap.exifBuffer));
}

/** JPEG has no transparency, so the picture is laid on a white background. */
export function encodeJpeg(bitmap: Bitmap): Buffer {
  const { width, height, data } = bitmap;
  const unit = levelsPerUnit(bitmap);
  const onWhite = new Uint8Array(data.length).map((_, at) => {
    // The last value of each four is the alpha.
    const opacity = data[at | 3] / (255 * unit);
    return Math.round(255 - (255 - data[at] / unit) * opacity);
  });
  return jpeg.encode({ width, height, data: onWhite }, QUALITY).data;
}
