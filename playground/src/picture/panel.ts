import { byId, chosen, create } from '../dom.js';
import { counted } from '../format.js';
import { centersOf, chosenMethod, fit } from '../methods.js';
import type { Job, Panel } from '../panel.js';
import { spreadIndices } from '../spread-indices.js';
import { paint, readPixels, recolored } from './pixels.js';

const COFFEE = new URL('../../../samples/coffee.png', import.meta.url);

/** An iteration of mean shift costs its square. A prime, so as not to pick whole columns. */
const MEAN_SHIFT_PIXELS = 2003;

function somePixels({ data, width, height }: ImageData): Uint8ClampedArray[] {
  return spreadIndices(width * height, MEAN_SHIFT_PIXELS).map((i) =>
    data.subarray(4 * i, 4 * i + 3),
  );
}

/** Each colour, as wide as its share of the pixels, from dark to light. */
function swatches(labels: Int32Array, colors: number[][]): HTMLElement[] {
  const clusters = colors.map((color) => ({ color: color.map(Math.round), size: 0 }));
  for (const label of labels) clusters[label].size++;
  const lightness = ([red, green, blue]: number[]): number => 2 * red + 7 * green + blue;
  clusters.sort((a, b) => lightness(a.color) - lightness(b.color));
  return clusters.map(({ color, size }) => {
    const background = `rgb(${color.join(' ')})`;
    const swatch = create('li', { title: `${background}: ${counted(size, 'pixel')}` });
    Object.assign(swatch.style, { background, flexGrow: size });
    return swatch;
  });
}

/** The Picture tab: clusters a photograph's colours. */
export class PicturePanel implements Panel {
  private picture?: { readonly name: string; readonly image: ImageData };

  async load(file: File): Promise<void> {
    this.picture = { name: file.name, image: await readPixels(file) };
  }

  async job(): Promise<Job> {
    this.picture ??= {
      name: 'A photograph by Rachel Michetti (CC0)',
      image: await readPixels(new File([await (await fetch(COFFEE)).blob()], 'coffee.png')),
    };
    const { name, image } = this.picture;
    const method = chosenMethod();
    const sample = chosen('method') === 'meanShift' ? somePixels(image) : undefined;
    const caption = `${name}: ${counted(image.width * image.height, 'pixel')}`;
    return {
      objective: method.objective,
      fit: (run) => fit(method, sample ?? image, run),
      async show(run) {
        for (const id of ['original', 'segmented']) paint(byId(id), image);
        byId('swatches').replaceChildren();
        byId('picture-caption').textContent = `${caption}.`;
        const model = await fit(method, sample ?? image, run);
        const labels = await model.predict(image, { signal: run.signal });
        const colors = centersOf(model);
        paint(byId('segmented'), recolored(image, labels, colors));
        byId('swatches').replaceChildren(...swatches(labels, colors));
        const found = sample ? `, found from ${counted(sample.length, 'pixel')}` : '';
        byId('picture-caption').textContent =
          `${caption} in ${counted(colors.length, 'colour')}${found}.`;
        return model;
      },
    };
  }
}
