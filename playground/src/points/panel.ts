import { stop } from '../activity.js';
import { byId, chosen, create } from '../dom.js';
import { counted } from '../format.js';
import { chosenMethod, fit, type Method, type Model } from '../methods.js';
import { type Job, NoDataYet, type Panel, type Run } from '../panel.js';
import { spreadIndices } from '../spread-indices.js';
import { Pen, SHEET } from './pen.js';
import { Plot } from './plot.js';
import { SAMPLES } from './samples.js';
import { type Scene, sceneAfter, sceneDuring } from './scene.js';
import type { Column } from './table.js';

const MOST_SHOWN = 3000;
const HOW_TO_DRAW = 'Drag to draw, or move with the arrow keys and press Space.';

/** The first iterations change the most, so they stay the longest. */
function pauseAfter(iteration: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 30 + 400 / iteration));
}

/** The Points tab: a sample, a drawing, or two columns of a table. */
export class PointsPanel implements Panel {
  private readonly plot = new Plot();
  private readonly pen: Pen;
  private readonly fileOption = create('option', { value: 'file' });
  private columns: Column[] = [];
  private rows: number[][] = [];

  constructor(onDrawn: () => void) {
    const add = (points: number[][]): void => {
      stop();
      this.setRows([...this.rows, ...points], HOW_TO_DRAW);
    };
    this.pen = new Pen(this.plot, add, onDrawn);
    const options = Object.entries(SAMPLES).map(([value, { title }]) =>
      create('option', { value }, title),
    );
    byId('sample').append(...options);
    for (const id of ['sample', 'x', 'y'])
      byId(id).addEventListener('change', () => this.chooseRows());
    this.chooseRows();
  }

  async load(file: File): Promise<void> {
    const { readTable } = await import('./table.js');
    const { columns, description } = await readTable(file);
    this.columns = columns;
    byId('file-caption').textContent = description;
    ['x', 'y'].forEach((id, d) => {
      const options = this.columns.map(({ name }, i) =>
        create('option', { value: String(i), selected: i === d }, name),
      );
      byId(id).replaceChildren(...options);
    });
    byId('sample').append(this.fileOption);
    Object.assign(this.fileOption, { textContent: file.name, selected: true });
    this.chooseRows();
  }

  async job(): Promise<Job> {
    const { rows } = this;
    if (rows.length === 0 && chosen('sample') === 'drawn') throw new NoDataYet('Draw some points.');
    const method = chosenMethod();
    return {
      objective: method.objective,
      fit: (run) => fit(method, rows, run),
      show: (run) => this.animate(method, rows, run),
    };
  }

  private async animate(method: Method, rows: number[][], run: Run): Promise<Model> {
    const shown = spreadIndices(rows.length, MOST_SHOWN);
    const dots = shown.map((i) => rows[i]);
    const draw = (scene: Scene): void => {
      // A fit that is stopping must not draw over newer rows.
      run.signal.throwIfAborted();
      this.plot.draw(dots, scene);
    };
    draw({});
    const model = await fit(method, rows, {
      ...run,
      onProgress: async (progress) => {
        run.onProgress(progress);
        if (!byId<HTMLInputElement>('slowly').checked) return;
        draw(await sceneDuring(method, await progress.parameters(), rows, shown));
        await pauseAfter(progress.iteration);
      },
    });
    draw(await sceneAfter(method, model, rows, shown));
    return model;
  }

  private chooseRows(): void {
    const source = chosen('sample');
    this.pen.enable(source === 'drawn');
    byId('x-column').hidden =
      byId('y-column').hidden =
      byId('file-caption').hidden =
        source !== 'file';
    if (source === 'file') {
      const [x, y] = ['x', 'y'].map((id) => this.columns[Number(chosen(id))]);
      const all = x.values.map((value, i) => [value, y.values[i]]);
      const rows = all.filter((row) => row.every(Number.isFinite));
      const skipped = all.length - rows.length;
      this.plot.setAxes([x.name, y.name]);
      this.setRows(
        rows,
        skipped ? `Left out ${counted(skipped, 'row')} without both numbers.` : '',
      );
    } else {
      this.plot.setAxes(['', ''], SHEET);
      this.setRows(SAMPLES[source].rows(), source === 'drawn' ? HOW_TO_DRAW : '');
    }
  }

  private setRows(rows: number[][], note: string): void {
    this.rows = rows;
    const thinned =
      rows.length > MOST_SHOWN ? `, of which ${MOST_SHOWN.toLocaleString('en')} are shown` : '';
    byId('plot-caption').textContent = `${counted(rows.length, 'point')}${thinned}. ${note}`;
    this.plot.draw(spreadIndices(rows.length, MOST_SHOWN).map((i) => rows[i]));
  }
}
