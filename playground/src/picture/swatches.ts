import { create } from '../page/dom.js';
import { percent } from '../page/format.js';

/** As `palette` gives it. */
export interface Swatch {
  readonly rgb: readonly number[];
  readonly hex: string;
  readonly share: number;
}

/** The colours that a model's centres give to some pixels. Two centres may round to one colour. */
export function swatchesOf(
  { data }: ImageData,
  labels: Int32Array,
  centers: readonly number[][],
): Swatch[] {
  const weights = new Float64Array(centers.length);
  for (let i = 0; i < labels.length; i++) weights[labels[i]] += data[4 * i + 3];
  const total = weights.reduce((sum, weight) => sum + weight);
  const found = new Map<string, Swatch>();
  centers.forEach((center, k) => {
    const rgb = [...Uint8ClampedArray.from(center)];
    const hex = `#${rgb.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
    if (weights[k] > 0)
      found.set(hex, { rgb, hex, share: (found.get(hex)?.share ?? 0) + weights[k] / total });
  });
  return [...found.values()].sort((a, b) => b.share - a.share);
}

function chip({ hex }: Swatch, grow = 0): HTMLElement {
  const element = create('span', { className: 'chip' });
  Object.assign(element.style, { background: hex, flexGrow: grow });
  return element;
}

/** A bar of the colours, each as wide as its share, and a list of their values. */
export function swatchViews(swatches: readonly Swatch[]): HTMLElement[] {
  const items = swatches.map((swatch) =>
    create(
      'li',
      {},
      chip(swatch),
      create('code', {}, swatch.hex),
      create('b', {}, percent(swatch.share)),
      create('small', {}, `rgb ${swatch.rgb.join(' ')}`),
    ),
  );
  return [
    create(
      'div',
      { className: 'shares' },
      ...swatches.map((swatch) => chip(swatch, 1000 * swatch.share)),
    ),
    create('ul', { id: 'swatches' }, ...items),
  ];
}

export function cssOf(swatches: readonly Swatch[]): string {
  const lines = swatches.map(
    ({ hex, share }, k) => `  --color-${k + 1}: ${hex}; /* ${percent(share)} */\n`,
  );
  return `:root {\n${lines.join('')}}\n`;
}
