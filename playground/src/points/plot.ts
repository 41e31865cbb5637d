import type { CustomSeriesRenderItem } from 'echarts';
import { AXIS, createChart } from '../charts.js';
import { byId } from '../dom.js';
import { clusterColor, UNASSIGNED } from './colors.js';
import type { Scene } from './scene.js';

function outlineRenderer(outlines: NonNullable<Scene['outlines']>): CustomSeriesRenderItem {
  return ({ dataIndex }, api) => {
    const { cluster, corners } = outlines[dataIndex];
    const color = clusterColor(cluster);
    return {
      type: 'polygon',
      shape: { points: corners.map((corner) => api.coord(corner)) },
      style: { stroke: color, lineWidth: 1.5, fill: color, fillOpacity: 0.07 },
    };
  };
}

/** The scatter plot. */
export class Plot {
  readonly element = byId('plot');
  private readonly chart = createChart(this.element);

  constructor() {
    const dots = { type: 'scatter', silent: true, progressive: 0, symbolSize: 5 };
    const marked = { borderColor: 'white', borderWidth: 2.5, opacity: 1 };
    const ring = { color: 'transparent', borderColor: '#1b2235', borderWidth: 1.5 };
    this.chart.setOption({
      xAxis: { ...AXIS, nameGap: 26 },
      yAxis: AXIS,
      series: [
        { ...dots, id: 'rows' },
        { ...dots, id: 'moved', color: clusterColor(0) },
        {
          type: 'custom',
          id: 'outlines',
          silent: true,
          clip: true,
          renderItem: outlineRenderer([]),
        },
        { ...dots, id: 'centers', z: 5, symbolSize: 14, itemStyle: marked },
        { ...dots, id: 'pen', z: 6, symbolSize: 36, itemStyle: ring },
      ],
    });
  }

  /** Names the axes, and either fixes them from 0 to `extent`, or lets them follow the data. */
  setAxes(names: string[], extent?: number[]): void {
    const [xAxis, yAxis] = names.map((name, d) => ({
      name,
      scale: true,
      min: extent ? 0 : null,
      max: extent?.[d] ?? null,
    }));
    this.chart.setOption({ xAxis, yAxis });
  }

  draw(rows: number[][], { colors, centers = [], outlines = [], moved = [] }: Scene = {}): void {
    const dot = (value: number[], color = UNASSIGNED): object => ({ value, itemStyle: { color } });
    const series = [
      {
        id: 'rows',
        data: rows.map((row, i) => dot(row, colors?.[i])),
        itemStyle: { opacity: moved.length > 0 ? 0.25 : 0.7 },
      },
      { id: 'moved', data: moved },
      {
        id: 'outlines',
        data: outlines.map(({ cluster }) => centers[cluster]),
        renderItem: outlineRenderer(outlines),
      },
      { id: 'centers', data: centers.map((center, k) => dot(center, clusterColor(k))) },
    ];
    this.chart.setOption({ series }, { lazyUpdate: true });
  }

  showPen(at?: number[]): void {
    this.chart.setOption({ series: { id: 'pen', data: at ? [at] : [] } });
  }

  /** The point, in the data's units, under a pointer. */
  pointAt({ clientX, clientY }: PointerEvent): number[] {
    const { left, top } = this.element.getBoundingClientRect();
    return this.chart.convertFromPixel('grid', [clientX - left, clientY - top]);
  }
}
