import type { CustomSeriesRenderItem } from 'echarts';
import type { EChartsCoreOption } from 'echarts/core';
import { axis, Chart, themeColor } from '../page/chart.js';
import { create } from '../page/dom.js';
import { counted, figure } from '../page/format.js';
import type { Screen } from '../page/screen.js';
import type { Axis } from './axes.js';
import { clusterColor, clusterShape, UNASSIGNED } from './colors.js';
import { ellipse } from './ellipses.js';
import type { Scene } from './scene.js';

/** The style sheet lays the sheet for drawing over the same area. */
const MARGINS = { left: 44, right: 14, top: 10, bottom: 40 };
const DOTS = { type: 'scatter', silent: true, progressive: 0 };

/** Past this many clusters, their numbers and outlines would hide the rows. */
const MOST_MARKED = 64;

/** The scatter plot, with menus for its axes if there is a choice. */
export class Plot {
  readonly chart: Chart;
  private readonly element = create('div', {
    id: 'plot',
    role: 'img',
    ariaLabel: 'The rows, coloured by cluster',
  });
  private scene: Scene = {};
  private readonly chosen: Axis[];
  private readonly hidden = create('span', {});

  constructor(
    screen: Screen,
    private readonly rows: readonly number[][],
    axes: readonly Axis[],
    caption: HTMLElement,
    private readonly extent?: readonly number[],
  ) {
    this.chosen = axes.slice(0, 2);
    const { element } = this;
    const menus =
      axes.length > 2 ? ['Across', 'Up'].map((title, side) => this.menu(title, side, axes)) : [];
    const figcaption = create('figcaption', { id: 'plot-caption' }, caption, this.hidden);
    screen.stage.append(
      create('figure', {}, element, create('div', { className: 'axes' }, ...menus), figcaption),
    );
    this.chart = new Chart(element, screen.closed, () => this.describe());
    this.show({});
  }

  show(scene: Scene): void {
    this.scene = scene;
    const hidden = this.rows.filter((row) => this.placeOf(row).some(Number.isNaN)).length;
    this.hidden.textContent =
      hidden > 0 ? ` Not drawn: ${counted(hidden, 'row')} with a gap on these axes.` : '';
    this.chart.draw();
  }

  private menu(title: string, side: number, axes: readonly Axis[]): HTMLElement {
    const options = axes.map(({ name }, at) => create('option', { selected: at === side }, name));
    const select = create('select', {}, ...options);
    select.addEventListener('input', () => {
      this.chosen[side] = axes[select.selectedIndex];
      this.show(this.scene);
    });
    return create('label', {}, title, select);
  }

  private placeOf(row: readonly number[]): number[] {
    return this.chosen.map((one) => one.place(row));
  }

  private describe(): EChartsCoreOption {
    const [xAxis, yAxis] = this.chosen.map(({ name, slope }, side) => ({
      ...axis(name, { formatter: (value: number) => figure(value, 10) }),
      ...(this.extent && { min: 0, max: this.extent[side] }),
      show: slope !== undefined,
    }));
    const moved = this.scene.moved?.map((point) => this.placeOf(point));
    const series = [
      this.rowSeries(),
      { ...DOTS, symbolSize: 5, data: moved, color: clusterColor(0) },
      this.outlineSeries(),
      this.centerSeries(),
    ];
    return { grid: MARGINS, xAxis, yAxis, series };
  }

  /** A row fades as its cluster gets less sure. */
  private rowSeries(): object {
    const { labels, certainties, moved } = this.scene;
    const data = this.rows.map((row, i) => {
      const value = this.placeOf(row);
      if (!labels) return value;
      const opacity = 0.15 + 0.65 * (certainties?.[i] ?? 1);
      return {
        value,
        symbol: clusterShape(labels[i]).symbol,
        itemStyle: { color: clusterColor(labels[i]), opacity },
      };
    });
    const itemStyle = { color: UNASSIGNED, opacity: moved ? 0.25 : 0.7 };
    const room = this.element.clientWidth / Math.sqrt(this.rows.length);
    return { ...DOTS, symbolSize: Math.min(Math.max(room / 4, 4), 9), data, itemStyle };
  }

  private outlineSeries(): object {
    const { centers = [], covariances = [] } = this.scene;
    const slopes = this.chosen.flatMap((one) => (one.slope ? [one.slope()] : []));
    const drawn = slopes.length === 2 && centers.length <= MOST_MARKED ? covariances : [];
    const outlines = drawn.flatMap((covariance, m) =>
      [1, 2].map((deviations) => ({
        color: clusterColor(m),
        corners: ellipse(this.placeOf(centers[m]), covariance, slopes, deviations),
      })),
    );
    const renderItem: CustomSeriesRenderItem = ({ dataIndex }, api) => {
      const { color, corners } = outlines[dataIndex];
      return {
        type: 'polygon',
        shape: { points: corners.map((corner) => api.coord(corner)) },
        style: { stroke: color, lineWidth: 1.5, fill: color, fillOpacity: 0.07 },
      };
    };
    const data = drawn.flatMap((_, m) => Array(2).fill(this.placeOf(centers[m])));
    return { type: 'custom', silent: true, clip: true, data, renderItem };
  }

  private centerSeries(): object {
    const { centers = [] } = this.scene;
    const isMarked = centers.length <= MOST_MARKED;
    const data = centers.map((center, k) => ({
      name: String(k),
      value: this.chosen.map((one) => (one.slope ? one.place(center) : 0.5)),
      itemStyle: { borderColor: clusterColor(k) },
    }));
    return {
      ...DOTS,
      z: 5,
      data,
      symbolSize: isMarked ? 20 : 7,
      itemStyle: { color: themeColor('paper'), borderWidth: 2.5, opacity: 1 },
      label: {
        show: isMarked,
        formatter: '{b}',
        color: themeColor('ink'),
        fontSize: 11,
        fontWeight: 'bold',
      },
    };
  }
}
