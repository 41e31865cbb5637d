import type { Comparison } from '../fit/training.js';
import { type ClusterPlot, clustersPanel } from './clusters.js';
import { curvePanel } from './curve.js';
import { drawSvg } from './echarts.js';

const PANEL = { width: 760, height: 520 };

/** Draws an SVG with up to two panels: the comparison of several `-k`, and the clusters. */
export function plot(comparison?: Comparison, clusterPlot?: ClusterPlot): string {
  const panels = [
    comparison && curvePanel(comparison),
    clusterPlot && clustersPanel(clusterPlot),
  ].filter((panel) => panel !== undefined);
  const topOf = (index: number): number => index * PANEL.height;
  const option = {
    title: panels.map(({ title, subtitle }, index) => ({
      text: title,
      subtext: subtitle,
      left: 16,
      top: topOf(index) + 12,
      itemGap: 6,
      textStyle: { fontSize: 16 },
    })),
    legend: panels.map(({ legend }, index) => ({
      data: legend,
      orient: 'vertical',
      left: PANEL.width - 118,
      top: topOf(index) + 76,
      itemWidth: 12,
      itemHeight: 12,
      selectedMode: false,
    })),
    grid: panels.map(({ background }, index) => ({
      show: Boolean(background),
      backgroundColor: background,
      borderWidth: 0,
      left: 80,
      right: 140,
      top: topOf(index) + 80,
      height: PANEL.height - 140,
    })),
    xAxis: panels.map(({ xAxis }, gridIndex) => ({ ...xAxis, gridIndex })),
    yAxis: panels.map(({ yAxis }, gridIndex) => ({ ...yAxis, gridIndex })),
    series: panels.flatMap(({ series }, index) =>
      series.map((one) => ({ ...one, xAxisIndex: index, yAxisIndex: index, silent: true })),
    ),
  };
  return drawSvg(option, PANEL.width, PANEL.height * panels.length);
}
