import { button, byId, create, note } from '../page/dom.js';
import { type Dataset, type PointsSource, sheetOf } from './dataset.js';
import { setUpPen } from './pen.js';

const HOW_TO_DRAW = 'Drag on the plot, or move there with the arrow keys and press Space.';

/** Points that the user draws. */
export class Drawing implements PointsSource {
  readonly name = 'Draw your own';
  readonly controls: HTMLElement;
  /** The points after each stroke. Clearing is a step too, so that it can be undone. */
  private readonly history: number[][][] = [];

  constructor(onChange: () => void) {
    const step = (rows: number[][]): void => {
      this.history.push(rows);
      onChange();
    };
    const undo = (): void => {
      if (this.history.pop()) onChange();
    };
    const clear = (): void => {
      if (this.rows.length > 0) step([]);
    };
    const buttons = create(
      'div',
      { className: 'buttons' },
      button('Undo', undo),
      button('Clear', clear),
    );
    this.controls = create('div', { className: 'stack' }, buttons, note(HOW_TO_DRAW));
    setUpPen(byId('sheet'), (stroke) => step([...this.rows, ...stroke]));
    byId('sheet').addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
      if (key === 'z' && (ctrlKey || metaKey)) undo();
    });
  }

  private get rows(): number[][] {
    return this.history.at(-1) ?? [];
  }

  async read(): Promise<Dataset> {
    return sheetOf(this.rows);
  }
}
