import { create } from '../page/dom.js';
import { SHEET } from './dataset.js';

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

function placed(element: HTMLElement, [x, y]: number[]): HTMLElement {
  element.style.left = `${(100 * x) / SHEET[0]}%`;
  element.style.bottom = `${(100 * y) / SHEET[1]}%`;
  return element;
}

/** Sprays points on a clear sheet over the plot, by pointer or by keyboard. It shows a stroke until it is lifted. */
export function setUpPen(sheet: HTMLElement, onStroke: (points: number[][]) => void): void {
  let at = SHEET.map((side) => side / 2);
  let stroke: number[][] = [];
  const nib = placed(create('div', { className: 'nib' }), at);
  sheet.append(nib);

  const ink = ({ clientX, clientY }: PointerEvent, amount: number): void => {
    const { left, bottom, width, height } = sheet.getBoundingClientRect();
    const points = spray(
      [(SHEET[0] * (clientX - left)) / width, (SHEET[1] * (bottom - clientY)) / height],
      amount,
    );
    stroke.push(...points);
    sheet.append(...points.map((point) => placed(create('div', { className: 'ink' }), point)));
  };
  sheet.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    sheet.setPointerCapture(event.pointerId);
    ink(event, 12);
  });
  sheet.addEventListener('pointermove', (event) => {
    if (sheet.hasPointerCapture(event.pointerId)) ink(event, 3);
  });
  for (const lift of ['pointerup', 'pointercancel']) {
    sheet.addEventListener(lift, () => {
      if (stroke.length > 0) onStroke(stroke);
      stroke = [];
      sheet.replaceChildren(nib);
    });
  }
  sheet.addEventListener('keydown', (event) => {
    if (event.key in MOVES) at = onSheet(at.map((value, d) => value + MOVES[event.key][d]));
    else if (event.key === ' ' || event.key === 'Enter') onStroke(spray(at, 25));
    else return;
    event.preventDefault();
    placed(nib, at);
  });
}
