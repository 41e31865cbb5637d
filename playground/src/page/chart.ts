import { CustomChart, LineChart, ScatterChart } from 'echarts/charts';
import { GridComponent } from 'echarts/components';
import { type ECharts, type EChartsCoreOption, init, use } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';

use([CustomChart, LineChart, ScatterChart, GridComponent, CanvasRenderer]);

/** One of the style sheet's colours, as it is now. */
export function themeColor(name: 'ink' | 'muted' | 'grid' | 'paper' | 'accent'): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

export function axis(name: string, labels?: object): object {
  const color = themeColor('muted');
  return {
    type: 'value',
    scale: true,
    name: name.length > 48 ? `${name.slice(0, 48)}…` : name,
    nameLocation: 'middle',
    nameGap: 26,
    nameTextStyle: { color },
    axisLine: { show: false },
    axisTick: { show: false },
    axisLabel: { color, hideOverlap: true, ...labels },
    splitLine: { lineStyle: { color: themeColor('grid') } },
  };
}

/** A chart that follows its element's size and the colour scheme, until its screen is `closed`. */
export class Chart {
  private readonly chart: ECharts;

  /** `describe` gives all that the chart shows, so that nothing stays from an earlier drawing. */
  constructor(
    element: HTMLElement,
    private readonly closed: AbortSignal,
    private readonly describe: () => EChartsCoreOption,
  ) {
    closed.throwIfAborted();
    this.chart = init(element);
    const observer = new ResizeObserver(() => element.clientWidth > 0 && this.chart.resize());
    observer.observe(element);
    const scheme = matchMedia('(prefers-color-scheme: dark)');
    scheme.addEventListener('change', () => this.draw(), { signal: closed });
    closed.addEventListener('abort', () => {
      observer.disconnect();
      this.chart.dispose();
    });
  }

  /** A lazy drawing waits for the next frame, however many come before it. */
  draw(lazyUpdate = false): void {
    if (this.closed.aborted) return;
    this.chart.setOption({ animation: false, ...this.describe() }, { notMerge: true, lazyUpdate });
  }

  async toPng(): Promise<Blob> {
    const url = this.chart.getDataURL({ pixelRatio: 2, backgroundColor: themeColor('paper') });
    return (await fetch(url)).blob();
  }
}
