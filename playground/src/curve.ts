import { AXIS, createChart } from './charts.js';
import { byId } from './dom.js';
import { figure } from './format.js';

/** The objective, iteration by iteration. */
export class Curve {
  private readonly chart = createChart(byId('curve'));
  private values: number[] = [];

  constructor() {
    this.chart.setOption({
      xAxis: { ...AXIS, name: 'Iteration', nameGap: 26, min: 1, minInterval: 1 },
      yAxis: {
        ...AXIS,
        scale: true,
        splitNumber: 4,
        axisLabel: { ...AXIS.axisLabel, formatter: figure },
      },
      series: {
        type: 'line',
        color: '#3b5bdb',
        symbolSize: 4,
        silent: true,
        areaStyle: { origin: 'start', opacity: 0.07 },
      },
    });
  }

  restart(objective: string): void {
    byId('objective').textContent = objective;
    this.values = [];
    this.draw();
  }

  add(value: number): void {
    this.values.push(value);
    this.draw();
  }

  private draw(): void {
    const data = this.values.map((value, i) => [i + 1, value]);
    byId('objective-value').textContent = this.values.slice(-1).map(figure).join();
    // Lazily: once a frame, however fast the iterations come.
    this.chart.setOption({ series: { data, showSymbol: data.length <= 40 } }, { lazyUpdate: true });
  }
}
