import type { Plot } from './plot.js';

/** The width and height of the sheet that is drawn on. */
export const SHEET = [80, 60];

const MOVES: Record<string, number[]> = {
  ArrowLeft: [-4, 0],
  ArrowRight: [4, 0],
  ArrowUp: [0, 4],
  ArrowDown: [0, -4],
};

const onSheet = (point: number[]): number[] =>
  point.map((value, d) => Math.min(Math.max(value, 0), SHEET[d]));

function spray(at: number[], amount: number): number[][] {
  const jitter = (): number => 4 * (Math.random() + Math.random() + Math.random() - 1.5);
  return Array.from({ length: amount }, () => onSheet(at.map((value) => value + jitter())));
}

/** Sprays points on the plot, by pointer or by keyboard. */
export class Pen {
  private at = SHEET.map((side) => side / 2);
  private enabled = false;

  constructor(
    private readonly plot: Plot,
    onPoints: (points: number[][]) => void,
    onLift: () => void,
  ) {
    const { element } = plot;
    element.addEventListener('pointerdown', (event) => {
      if (!this.enabled || event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      onPoints(spray(plot.pointAt(event), 12));
    });
    element.addEventListener('pointermove', (event) => {
      if (element.hasPointerCapture(event.pointerId)) onPoints(spray(plot.pointAt(event), 3));
    });
    element.addEventListener('lostpointercapture', (event) => event.target === element && onLift());
    element.addEventListener('keydown', (event) => {
      if (event.key in MOVES) {
        this.at = onSheet(this.at.map((value, d) => value + MOVES[event.key][d]));
      } else if (event.key === ' ' || event.key === 'Enter') {
        onPoints(spray(this.at, 25));
        onLift();
      } else return;
      event.preventDefault();
      plot.showPen(this.at);
    });
    element.addEventListener(
      'focus',
      () => element.matches(':focus-visible') && plot.showPen(this.at),
    );
    element.addEventListener('blur', () => plot.showPen());
  }

  enable(enabled: boolean): void {
    const { element } = this.plot;
    this.enabled = enabled;
    element.classList.toggle('drawing', enabled);
    // Screen readers pass the arrow keys on to an application.
    element.setAttribute('role', enabled ? 'application' : 'img');
    if (enabled) element.tabIndex = 0;
    else element.removeAttribute('tabindex');
  }
}
