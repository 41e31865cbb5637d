// Each finds the colours of an opaque picture. Unlike `palette`, they are not asked to label its pixels.

/** The median cut that color-thief uses, on every pixel. */
async function medianCut({ data }, nColors) {
  const { default: quantize } = await import('quantize');
  const pixels = [];
  for (let at = 0; at < data.length; at += 4) pixels.push([data[at], data[at + 1], data[at + 2]]);
  return quantize(pixels, nColors).palette();
}

async function wu({ data, width, height }, colors) {
  const { buildPaletteSync, utils } = await import('image-q');
  const points = utils.PointContainer.fromUint8Array(data, width, height);
  const found = buildPaletteSync([points], { paletteQuantization: 'wuquant', colors });
  return found
    .getPointContainer()
    .getPointArray()
    .map(({ r, g, b }) => [r, g, b]);
}

export const QUANTISERS = { quantize: medianCut, 'image-q': wu };
