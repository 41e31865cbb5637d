import { axis, Chart, themeColor } from './chart.js';
import { card, create } from './dom.js';
import { figure } from './format.js';
import type { Screen } from './screen.js';

/** A score against the iterations, or against the number of clusters. */
export class Curve {
  private readonly points: number[][] = [];
  private readonly value = create('output', { id: 'objective-value', ariaLive: 'off' });
  private readonly chart: Chart;

  constructor(screen: Screen, title: string, across = 'Iteration') {
    const element = create('div', { id: 'curve', role: 'img', ariaLabel: `${title}: a curve` });
    const section = card(title, element);
    section.firstElementChild?.append(this.value);
    screen.progress.replaceChildren(section);
    this.chart = new Chart(element, screen.closed, () => ({
      grid: { left: 36, right: 14, top: 10, bottom: 24 },
      xAxis: { ...axis(across), minInterval: 1, min: 'dataMin', max: 'dataMax' },
      yAxis: { ...axis('', { formatter: (value: number) => figure(value) }), splitNumber: 4 },
      series: {
        type: 'line',
        data: this.points,
        color: themeColor('accent'),
        symbol: 'circle',
        showSymbol: this.points.length <= 40,
        silent: true,
        areaStyle: { origin: 'start', opacity: 0.07 },
      },
    }));
  }

  get length(): number {
    return this.points.length;
  }

  add(score: number, at = this.length + 1): void {
    this.points.push([at, score]);
    this.feature(score);
    this.chart.draw(true);
  }

  /** Writes a score beside the title. */
  feature(score: number): void {
    this.value.textContent = figure(score);
  }
}
