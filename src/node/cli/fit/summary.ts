import { hexOf } from '../../../core/hex.js';
import type { CategoryParameters } from '../../../index.js';
import { colorOf } from '../../picture/colors.js';
import { amount, numberColumn, percent, textTable } from '../text-table.js';
import type { ComparedModel, Comparison, Diagnostics } from './training.js';

export interface Clusters {
  readonly columns: readonly string[];
  readonly centers: number[][];
  /** The shares may be unknown if workers hold the rows. */
  readonly shares?: number[];
  readonly arePixels: boolean;
  /** If this is absent, each column's values decide. */
  readonly decimals?: number;
  /** Each column's variance over the rows. It is unknown if workers hold them. */
  readonly variances?: readonly number[];
}

const LINE_WIDTH = 100;
/** With the rest of the summary, a table of this many lines still fits a screen. */
const MOST_LINES = 24;
const LONGEST_NAME = 40;

function transpose(rows: string[][]): string[][] {
  return rows[0].map((_, d) => rows.map((row) => row[d]));
}

/** The first items, as many as fill two lines, and a count of the others. */
export function shortList(items: readonly string[]): string {
  let length = 0;
  const shown = items.filter(
    (item, at) => (length += item.length + 2) <= 2 * LINE_WIDTH || at === 0,
  );
  const others = items.length - shown.length;
  return shown.join(', ') + (others > 0 ? `, and ${others} more` : '');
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

/** The indices of `scores`, that of the highest first. */
function ranked(scores: readonly number[]): number[] {
  return [...scores.keys()].sort((a, b) => scores[b] - scores[a]);
}

function inOrder(indices: number[]): number[] {
  return indices.toSorted((a, b) => a - b);
}

/** The share of each column's variance that lies between the clusters. */
function separations({ columns, centers, shares, variances }: Clusters): number[] {
  const weights = shares ?? centers.map(() => 1);
  const total = weights.reduce((sum, weight) => sum + weight);
  const average = (term: (center: number[]) => number): number =>
    centers.reduce((sum, center, k) => sum + weights[k] * term(center), 0) / total;
  return columns.map((_, d) => {
    const mean = average((center) => center[d]);
    const between = average((center) => (center[d] - mean) ** 2);
    const variance = variances?.[d] ?? 1;
    return variance > 0 ? between / variance : 0;
  });
}

/** The cells of the table: for each field, its name and then its value in each `listed` cluster. */
function fieldsOf(clusters: Clusters, listed: number[], shown: number[]): string[][] {
  const { columns, shares, arePixels, decimals } = clusters;
  const centers = listed.map((k) => clusters.centers[k]);
  const valuesAt = (d: number): string[] =>
    decimals === undefined
      ? numberColumn(centers.map((center) => center[d]))
      : centers.map((center) => center[d].toFixed(decimals));
  return [
    ['cluster', ...listed.map(String)],
    ...(shares ? [['share', ...listed.map((k) => percent(shares[k]))]] : []),
    ...shown.map((d) => [shortened(columns[d], LONGEST_NAME), ...valuesAt(d)]),
    ...(arePixels ? [['colour', ...centers.map((center) => hexOf(colorOf(center, columns)))]] : []),
  ];
}

function fits(table: string): boolean {
  return table.indexOf('\n') <= LINE_WIDTH;
}

/**
 * The table has a line for each cluster. If that is too wide, it is turned on its side. If that
 * does not fit a screen either, it keeps the largest clusters and the columns that set them apart.
 */
export function clusterTable(clusters: Clusters): string {
  const { columns, centers, shares } = clusters;
  const listed = inOrder(ranked(shares ?? centers.map(() => 1)).slice(0, MOST_LINES));
  const best = ranked(separations(clusters));
  const fields = (count: number): string[][] =>
    fieldsOf(clusters, listed, inOrder(best.slice(0, count)));
  const across = (count: number): string => textTable(transpose(fields(count)));

  let count = Math.min(columns.length, MOST_LINES);
  const down = textTable(fields(count), [0]);
  const isTurned = !fits(across(count)) && fits(down) && count === columns.length;
  while (!isTurned && count > 1 && !fits(across(count))) count--;

  const [someClusters, someColumns] = [
    `the ${shares ? 'largest' : 'first'} ${listed.length} of ${amount(centers.length, 'cluster')}`,
    `the ${count} of ${amount(columns.length, 'column')} that differ most`,
  ];
  const parts = [
    ...(listed.length < centers.length ? [someClusters] : []),
    ...(count < columns.length ? [someColumns] : []),
  ];
  const remark = parts.length > 0 ? `Shown: ${parts.join(', and ')}. --json has all.\n` : '';
  return (isTurned ? down : across(count)) + remark;
}

/** Of so many clusters, the likeliest levels fit on a line. */
const MOST_ACROSS = 6;

/** One printable line, of at most `length` characters. */
function shortened(text: string, length: number): string {
  const tidy = text.replace(/[\s\p{Cc}]+/gu, ' ');
  return tidy.length > length ? `${tidy.slice(0, length - 1)}…` : tidy;
}

/** A line for each categorical column, with its likeliest level in each of the largest clusters. */
export function categoryTable(
  categories: Record<string, CategoryParameters>,
  shares: number[],
): string {
  const listed = inOrder(ranked(shares).slice(0, MOST_ACROSS));
  const all = Object.entries(categories);
  const room = Math.floor(LINE_WIDTH / (listed.length + 1));
  const lines = all.slice(0, MOST_LINES).map(([name, { levels, probabilities }]) => [
    shortened(name, room),
    ...listed.map((k) => {
      const [best] = ranked(probabilities[k]);
      return `${shortened(String(levels[best]), room - 7)} ${Math.round(100 * probabilities[k][best])}%`;
    }),
  ]);
  const isWhole = listed.length === shares.length && lines.length === all.length;
  const table = textTable([['cluster', ...listed.map(String)], ...lines], [0]);
  return isWhole ? table : `${table}--json has the other clusters and columns.\n`;
}

export function comparisonTable(comparison: Comparison): string {
  const { chosen, leaders, criterion, best } = comparison;
  const candidates = leaders ?? comparison.candidates;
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
  const shown = leaders
    ? `Shown: the best ${leaders.length} of ${comparison.candidates.length} candidates. --plot draws them all.\n`
    : '';
  return textTable(transpose(fields), [fields.length - 1]) + shown;
}
