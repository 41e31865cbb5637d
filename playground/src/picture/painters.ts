// The two ways to find a picture's colours: `palette`, and any model of its red, green and blue.
import { palette } from 'gpu-em';
import { centersOf, fit, type Method, OBJECTIVES, programOf, recipeOf } from '../methods.js';
import { numberIn } from '../page/dom.js';
import { counted } from '../page/format.js';
import { codeOf, type Download, literalOf, type Program } from '../page/takeaway.js';
import type { Fitted, Run } from '../tab.js';
import { somePixels } from './pixels.js';
import { type Swatch, swatchesOf } from './swatches.js';

export interface Painting extends Fitted {
  readonly labels: ArrayLike<number>;
  /** The colour of each label. */
  readonly colors: readonly (readonly number[])[];
  readonly swatches: readonly Swatch[];
  readonly downloads: readonly Download[];
  readonly program: Program;
  /** For the caption. */
  readonly remark: string;
}

export interface Painter {
  /** The name of what its fit improves, if it reports that. */
  readonly objective?: string;
  fit(run: Run): Promise<Fitted>;
  paint(run: Run, stem: string): Promise<Painting>;
}

/** An iteration of mean shift costs the square of its pixels. */
const MOST_FITTED = { usually: 100_000, meanShift: 2000 };

function paletteCode(file: string, { width, height }: ImageData, options: object): string {
  return `// A module for a web page, with the picture in the same folder.
import { palette } from 'gpu-em';

const picture = new Image();
picture.src = ${codeOf(encodeURIComponent(file))};
await picture.decode();
const context = new OffscreenCanvas(${width}, ${height}).getContext('2d');
context.drawImage(picture, 0, 0, ${width}, ${height});
const image = context.getImageData(0, 0, ${width}, ${height});

const { colors } = await palette(image, ${literalOf(options)});
console.log(colors.map(({ hex }) => hex).join('\\n'));
`;
}

export function palettePainter(file: string, image: ImageData): Painter {
  const options = { nColors: numberIn('colors') };
  const find = ({ backend, signal }: Run): ReturnType<typeof palette> =>
    palette(image, { ...options, backend, signal });
  return {
    fit: (run) => find(run).then(() => ({})),
    async paint(run, stem) {
      const { colors: swatches, labels } = await find(run);
      const program = { name: `${stem}.js`, code: paletteCode(file, image, options) };
      return {
        labels,
        colors: swatches.map(({ rgb }) => rgb),
        swatches,
        downloads: [],
        program,
        remark: '',
      };
    },
  };
}

export function modelPainter(method: Method, image: ImageData): Painter {
  const recipe = recipeOf(method, 'colors', {});
  const most = method === 'MeanShift' ? MOST_FITTED.meanShift : MOST_FITTED.usually;
  const sample = somePixels(image, most);
  return {
    objective: OBJECTIVES[method],
    fit: async (run) => (await fit(recipe, sample, run)).model,
    async paint(run, stem) {
      const { model } = await fit(recipe, sample, run);
      const labels = await model.predict(image, { signal: run.signal });
      const colors = centersOf(model);
      return {
        backend: model.backend,
        nIter: model.nIter,
        labels,
        colors,
        swatches: swatchesOf(image, labels, colors),
        downloads: [
          { title: 'Model', name: `${stem}.model.json`, make: () => JSON.stringify(model) },
        ],
        program: programOf(recipe, stem, sample),
        remark: sample.width === most ? `, found from a random ${counted(most, 'pixel')}` : '',
      };
    },
  };
}
