import { colorOf, hexOf } from '../../picture/colors.js';
import { numberColumn, percent, textTable } from '../text-table.js';
import type { Comparison, Figures } from './training.js';

export interface Clusters {
  readonly columns: readonly string[];
  readonly centers: number[][];
  /** Unknown where the rows are on other machines. */
  readonly shares?: number[];
  readonly arePixels: boolean;
}

const LINE_WIDTH = 100;

function transpose(rows: string[][]): string[][] {
  return rows[0].map((_, d) => rows.map((row) => row[d]));
}

/** Names and values, one pair a line. */
export function facts(pairs: Record<string, string | undefined>): string {
  const given = Object.entries(pairs).filter(([, value]) => value) as string[][];
  return given.length > 0 ? textTable(given, [0, 1]) : '';
}

export function figureFacts(figures: Figures): Record<string, string> {
  const entries = Object.entries(figures).map(([name, value]) => [
    name[0].toUpperCase() + name.slice(1),
    numberColumn([value], 6)[0],
  ]);
  return Object.fromEntries(entries);
}

/** A line for each cluster or, if that is too wide and the other way is narrower, for each column. */
export function clusterTable({ columns, centers, shares, arePixels }: Clusters): string {
  const valuesAt = (d: number): string[] =>
    arePixels
      ? centers.map((center) => center[d].toFixed(0))
      : numberColumn(centers.map((center) => center[d]));
  const fields = [
    ['cluster', ...centers.map((_, k) => String(k))],
    ...(shares ? [['share', ...shares.map(percent)]] : []),
    ...columns.map((name, d) => [name, ...valuesAt(d)]),
    ...(arePixels ? [['colour', ...centers.map((center) => hexOf(colorOf(center, columns)))]] : []),
  ];
  const [across, down] = [textTable(transpose(fields)), textTable(fields, [0])];
  const width = across.indexOf('\n');
  return width > LINE_WIDTH && down.indexOf('\n') < width ? down : across;
}

export function comparisonTable({ candidates, chosen, criterion, best }: Comparison): string {
  const remark = (candidate: Comparison['chosen']): string =>
    candidate === chosen ? `<- ${best} ${criterion}` : (candidate.flaw?.split(/(?<=\.) /)[0] ?? '');
  const fields = [
    ['k', ...candidates.map(({ k }) => String(k))],
    ...(chosen.type ? [['covariance', ...candidates.map(({ type }) => String(type))]] : []),
    ...Object.keys(chosen.figures).map((name) => [
      name,
      ...numberColumn(
        candidates.map(({ figures }) => figures[name]),
        6,
      ),
    ]),
    ['', ...candidates.map(remark)],
  ];
  return textTable(transpose(fields), [fields.length - 1]);
}
