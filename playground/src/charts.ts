import { CustomChart, LineChart, ScatterChart } from 'echarts/charts';
import { GridComponent } from 'echarts/components';
import { type ECharts, init, use } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';

use([CustomChart, LineChart, ScatterChart, GridComponent, CanvasRenderer]);

export const AXIS = {
  type: 'value',
  nameLocation: 'middle',
  nameTextStyle: { color: '#5b657d' },
  axisLine: { show: false },
  axisTick: { show: false },
  axisLabel: { color: '#5b657d', hideOverlap: true },
  splitLine: { lineStyle: { color: '#eef0f5' } },
} as const;

/** A chart that follows its element's size. */
export function createChart(element: HTMLElement): ECharts {
  const chart = init(element);
  chart.setOption({ animation: false, grid: { left: 36, right: 14, top: 10, bottom: 24 } });
  new ResizeObserver(() => element.clientWidth > 0 && chart.resize()).observe(element);
  return chart;
}
