import { colorOf, hexOf } from '../../picture/colors.js';
import { numberColumn, percent, textTable } from '../text-table.js';
import type { ComparedModel, Comparison, Diagnostics } from './training.js';

export interface Clusters {
  readonly columns: readonly string[];
  readonly centers: number[][];
  /** The shares may be unknown if workers hold the rows. */
  readonly shares?: number[];
  readonly arePixels: boolean;
}

const LINE_WIDTH = 100;

function transpose(rows: string[][]): string[][] {
  return rows[0].map((_, d) => rows.map((row) => row[d]));
}

/** Names and values, one pair a line. */
export function keyValueTable(pairs: Record<string, string | undefined>): string {
  const given = Object.entries(pairs).filter(([, value]) => value) as string[][];
  return given.length > 0 ? textTable(given, [0, 1]) : '';
}

export function formatDiagnostics(diagnostics: Diagnostics): Record<string, string> {
  const entries = Object.entries(diagnostics).map(([name, value]) => [
    name[0].toUpperCase() + name.slice(1),
    numberColumn([value], 6)[0],
  ]);
  return Object.fromEntries(entries);
}

/** The table has a line for each cluster. If that is too wide, it is turned on its side. */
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
  const remark = (candidate: ComparedModel): string =>
    candidate === chosen
      ? `<- ${best} ${criterion}`
      : (candidate.reason?.split(/(?<=\.) /)[0] ?? '');
  const valuesOf = (name: string): number[] => candidates.map((one) => one.diagnostics[name]);
  const fields = [
    ['k', ...candidates.map(({ k }) => String(k))],
    ...(chosen.type ? [['covariance', ...candidates.map(({ type }) => String(type))]] : []),
    ...Object.keys(chosen.diagnostics).map((name) => [name, ...numberColumn(valuesOf(name), 6)]),
    ['', ...candidates.map(remark)],
  ];
  return textTable(transpose(fields), [fields.length - 1]);
}
