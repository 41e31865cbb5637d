import { total } from '../../../core/arrays.js';
import { hexOf } from '../../../core/hex.js';
import { BayesianGaussianMixture } from '../../../index.js';
import { colorOf } from '../../picture/colors.js';
import { type LabelledRow, varianceOf } from '../fit/label-summary.js';
import type { Clusters } from '../fit/summary.js';
import { isMixture } from '../methods.js';
import type { Predictor } from '../predictor.js';
import { percent } from '../text-table.js';
import { DEVIATIONS, ellipsesOf } from './ellipses.js';
import { axis, INK, type Panel, paletteColor } from './panel.js';

export interface ClusterPlot extends Clusters {
  readonly title: string;
  readonly predictor: Predictor;
  readonly sample: LabelledRow[];
  readonly rows: number;
}

interface Group {
  readonly name: string;
  readonly color: string;
  readonly rows: number[][];
}

const MOST_IN_LEGEND = 16;
const MOST_BINS = 60;
const BINS_A_LABEL = 5;

function groupsOf({
  centers,
  shares,
  sample,
  columns,
  arePixels,
  predictor,
}: ClusterPlot): Group[] {
  const rowsOf = (k: number): number[][] =>
    sample.filter(({ label }) => label === k).map(({ values }) => values);
  const groups = centers.map((center, k) => ({
    name: shares ? `${k} (${percent(shares[k])})` : String(k),
    color: arePixels ? hexOf(colorOf(center, columns)) : paletteColor(k),
    rows: rowsOf(k),
  }));
  const unassigned = {
    name: isMixture(predictor.model) ? 'noise' : 'no cluster',
    color: '#bbb',
    rows: rowsOf(-1),
  };
  return unassigned.rows.length > 0 ? [...groups, unassigned] : groups;
}

/** Chooses the two columns in which the clusters explain the greatest share of the variance. */
function bestSeparatingColumns({ sample, centers, columns }: ClusterPlot): {
  x: number;
  y: number;
} {
  const members = sample.filter(({ label }) => label >= 0);
  const unexplained = columns.map((_, d) => {
    const seen = members.filter(({ values }) => !Number.isNaN(values[d]));
    const within = total(seen.map(({ values, label }) => (values[d] - centers[label][d]) ** 2));
    const variance = varianceOf(seen.map(({ values }) => values[d]));
    return variance > 0 ? within / seen.length / variance : Number.MAX_VALUE;
  });
  const ranked = [...columns.keys()].sort((a, b) => unexplained[a] - unexplained[b]);
  const [x, y] = ranked.slice(0, 2).sort((a, b) => a - b);
  return { x, y };
}

type Chart = Pick<Panel, 'xAxis' | 'yAxis' | 'series'> & { readonly remarks: string[] };

function scatter(clusterPlot: ClusterPlot, groups: Group[]): Chart {
  const { columns, centers, sample, predictor } = clusterPlot;
  const { model } = predictor;
  const { x, y } = bestSeparatingColumns(clusterPlot);
  const project = (row: number[]): number[] => [row[x], row[y]];
  // A Bayesian mixture leaves the components that it does not need at its prior.
  const isEmpty = (k: number): boolean =>
    model instanceof BayesianGaussianMixture && groups[k].rows.length === 0;
  const points = groups.map(({ name, color, rows }) => ({
    type: 'scatter',
    name,
    color,
    symbolSize: sample.length > 1000 ? 4 : 7,
    itemStyle: { opacity: 0.7 },
    data: rows.map(project).filter((point) => !point.some(Number.isNaN)),
  }));
  const shapes = isMixture(model) ? ellipsesOf(model, x, y) : [];
  const ellipses = shapes.map((corners, k) => ({
    type: 'line',
    color: groups[k].color,
    symbol: 'none',
    lineStyle: { width: 1.5 },
    data: isEmpty(k) ? [] : corners,
  }));
  const marks = {
    type: 'scatter',
    z: 5,
    symbol: 'diamond',
    symbolSize: 14,
    itemStyle: { borderColor: INK, borderWidth: 1.5, opacity: 1 },
    data: centers.map((center, k) => ({
      value: isEmpty(k) ? [] : project(center),
      itemStyle: { color: groups[k].color },
    })),
  };
  const remarks = [
    ...(columns.length > 2 ? [`the 2 of ${columns.length} columns that part them best`] : []),
    ...(ellipses.length > 0 ? [`ellipses at ${DEVIATIONS} standard deviations`] : []),
  ];
  const series = [...points, ...ellipses, marks];
  return { xAxis: axis(columns[x]), yAxis: axis(columns[y]), series, remarks };
}

/** Rounds up to the next of 1, 2, 5, 10, 20 and so on. */
function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function histogram({ columns, sample }: ClusterPlot, groups: Group[]): Chart {
  const values = sample.map((row) => row.values[0]).filter((value) => !Number.isNaN(value));
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const step = roundStep((most - least) / MOST_BINS || 1);
  const first = BINS_A_LABEL * Math.floor(least / step / BINS_A_LABEL);
  const binOf = (value: number): number => Math.round(value / step) - first;
  const middles = Array.from({ length: binOf(most) + 1 }, (_, bin) => (first + bin) * step);
  const series = groups.map(({ name, color, rows }) => {
    const data = middles.map(() => 0);
    for (const [value] of rows) if (!Number.isNaN(value)) data[binOf(value)]++;
    return { type: 'bar', stack: 'rows', barCategoryGap: '8%', name, color, data };
  });
  const categories = {
    type: 'category',
    data: middles.map((middle) => String(Number(middle.toPrecision(12)))),
    axisLabel: { interval: BINS_A_LABEL - 1, hideOverlap: true },
    splitLine: { show: false },
  };
  const yAxis = axis('count', { scale: false, minInterval: 1 });
  return { xAxis: axis(columns[0], categories), yAxis, series, remarks: [] };
}

/** The rows in their clusters' colours: as points, or as a histogram if they have one column. */
export function clustersPanel(clusterPlot: ClusterPlot): Panel {
  const { title, sample, rows, columns, arePixels } = clusterPlot;
  const groups = groupsOf(clusterPlot);
  const { remarks, ...chart } = (columns.length > 1 ? scatter : histogram)(clusterPlot, groups);
  const [shown, all] = [sample.length, rows].map((number) => number.toLocaleString('en-US'));
  const size = `${shown === all ? all : `${shown} of ${all}`} ${arePixels ? 'pixels' : 'rows'}`;
  const legend = groups.slice(0, MOST_IN_LEGEND).map(({ name }) => name);
  // A picture's pale colours would vanish on white.
  const background = arePixels ? '#c9d3dc' : undefined;
  return { ...chart, background, title, subtitle: [size, ...remarks].join('; '), legend };
}
