import type { Method } from '../methods.js';
import { Curve } from '../page/curve.js';
import { chosen, create } from '../page/dom.js';
import { onlyFile } from '../page/file-drop.js';
import { counted, figure, stemOf } from '../page/format.js';
import type { Screen } from '../page/screen.js';
import { Shelf, type Source } from '../page/shelf.js';
import { type Download, offer } from '../page/takeaway.js';
import type { Job, Tab } from '../tab.js';
import { modelPainter, type Painter, palettePainter } from './painters.js';
import { type Picture, paint, readPicture, recolored } from './pixels.js';
import { cssOf, type Swatch, swatchViews } from './swatches.js';

const COFFEE = new URL('../../../samples/coffee.png', import.meta.url);

interface PictureSource extends Source {
  file(): Promise<File>;
}

const SAMPLE: PictureSource = {
  name: 'Coffee, by Rachel Michetti (CC0)',
  file: async () => new File([await (await fetch(COFFEE)).blob()], 'coffee.png'),
};

function figureOf(
  id: string,
  title: string,
  image: ImageData,
): { figure: HTMLElement; canvas: HTMLCanvasElement } {
  const canvas = create('canvas', { id, role: 'img', ariaLabel: title });
  paint(canvas, image);
  canvas.style.setProperty('--aspect', String(image.width / image.height));
  return { canvas, figure: create('figure', {}, canvas, create('figcaption', {}, title)) };
}

function downloadsOf(
  stem: string,
  canvas: HTMLCanvasElement,
  swatches: readonly Swatch[],
): Download[] {
  const png = (): Promise<Blob> =>
    new Promise((resolve) => canvas.toBlob((blob) => resolve(blob as Blob)));
  return [
    { title: 'Picture', name: `${stem}.recoloured.png`, make: png },
    { title: 'Palette', name: `${stem}.palette.json`, make: () => JSON.stringify(swatches) },
    { title: 'Palette', name: `${stem}.palette.css`, make: () => cssOf(swatches) },
  ];
}

/** The Picture tab: finds a picture's colours, and paints it in them. */
export class PictureTab implements Tab {
  private readonly shelf = new Shelf('picture', [SAMPLE]);
  /** Only one picture's pixels are kept. */
  private latest?: {
    readonly source: PictureSource;
    readonly file: File;
    readonly picture: Picture;
  };

  async open(files: readonly File[]): Promise<void> {
    const file = onlyFile(files);
    const source = { name: file.name, file: async () => file };
    this.latest = { source, file, picture: await readPicture(file) };
    this.shelf.add(source);
  }

  async prepare(screen: Screen): Promise<Job> {
    const source = this.shelf.chosen;
    if (this.latest?.source !== source) {
      const file = await source.file();
      const picture = await readPicture(file);
      screen.signal.throwIfAborted();
      this.latest = { source, file, picture };
    }
    const { file, picture } = this.latest;
    const { image, isScaledDown } = picture;
    const size = `${figure(image.width)} × ${figure(image.height)} pixels${isScaledDown ? ' (scaled down)' : ''}`;
    const pictures = create(
      'div',
      { className: 'pictures' },
      figureOf('original', `Original: ${size}`, image).figure,
    );
    screen.stage.append(pictures);

    const method = chosen<Method | 'palette'>('picture-method');
    const painter = (): Painter =>
      method === 'palette' ? palettePainter(file.name, image) : modelPainter(method, image);
    return {
      fit: (run) => painter().fit(run),
      async show(run) {
        const own = painter();
        const curve = own.objective ? new Curve(screen, own.objective) : undefined;
        const stem = stemOf(file.name);
        const painting = await own.paint(
          {
            ...run,
            onProgress: ({ objective }) => curve?.add(objective),
            // Flat or few colours make degenerate clusters, which harm nothing. The caption counts them.
            onWarning: (warning) => warning.code !== 'degenerate' && run.onWarning(warning),
          },
          stem,
        );
        const { labels, colors, swatches, remark } = painting;
        const count = counted(swatches.length, 'colour');
        const result = figureOf(
          'segmented',
          `In ${count}${remark}`,
          recolored(image, labels, colors),
        );
        pictures.append(result.figure);
        screen.stage.append(...swatchViews(swatches));
        offer(
          screen,
          [...downloadsOf(stem, result.canvas, swatches), ...painting.downloads],
          painting.program,
        );
        return painting;
      },
    };
  }
}
