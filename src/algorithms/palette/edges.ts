// A canvas keeps each channel times its alpha, in 8 bits. So the soft edge of a flat shape comes back
// in colours that nobody drew: at an alpha of 1, any bright red is #ff0000.
import type { Bin } from './histogram.js';

/** An edge is compared with this many of the heaviest bins. */
const MOST_SHAPES = 256;

/** How far a canvas's channel may be from the colour times the alpha. */
const ROUNDING = 1.5;

function isEdgeOf(shape: Bin, { rgb, alpha }: Bin): boolean {
  const blur = (ROUNDING * 255) / alpha;
  return alpha < shape.alpha && rgb.every((level, d) => Math.abs(level - shape.rgb[d]) < blur);
}

/** Adds each translucent bin to the heaviest one whose colour it may be, before rounding. */
export function withEdgesJoined(bins: readonly Bin[]): Bin[] {
  const kept = new Map<Bin, number>();
  const shapes: Bin[] = [];
  for (const bin of bins.slice().sort((a, b) => b.weight - a.weight)) {
    const owner = (bin.alpha < 255 && shapes.find((shape) => isEdgeOf(shape, bin))) || bin;
    kept.set(owner, (kept.get(owner) ?? 0) + bin.weight);
    if (owner === bin && shapes.length < MOST_SHAPES) shapes.push(bin);
  }
  return bins
    .filter((bin) => kept.has(bin))
    .map((bin) => ({ ...bin, weight: kept.get(bin) as number }));
}
