import { InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { nameColumns } from '../names.js';
import { type Dialect, dialectOf, filledLength, readRows, type TextRow } from './cells.js';
import { looksLikeComment } from './comments.js';
import { findDialect } from './dialect.js';
import type { Top } from './levels.js';
import type { TextSource } from './lines.js';
import { clean, type DecimalMark, isMissing, isNumber } from './numbers.js';
import type { Shape } from './shape.js';
import type { ColumnSample } from './types.js';

export interface DialectOptions {
  readonly delimiter?: string;
  readonly decimal?: DecimalMark;
  readonly header?: boolean;
}

/** The first rows of a file, from which all else is decided. */
export interface Sample {
  readonly dialect: Dialect;
  readonly rows: readonly TextRow[];
}

const SAMPLE = { rows: 1000, cells: 100_000, characters: 2 ** 20, leastRows: 50 };

async function firstRows(source: TextSource, dialect: Dialect): Promise<TextRow[]> {
  const sample: TextRow[] = [];
  let [rows, cells, characters] = [0, 0, 0];
  for await (const block of readRows(source, dialect)) {
    for (const row of block) {
      sample.push(row);
      if (!looksLikeComment(row.cells[0])) rows++;
      cells += row.cells.length;
      for (const cell of row.cells) characters += cell.startsWith('[') ? cell.length : 0;
      const isLarge = cells > SAMPLE.cells || characters > SAMPLE.characters;
      if (rows >= SAMPLE.rows || (isLarge && sample.length >= SAMPLE.leastRows)) return sample;
    }
  }
  return sample;
}

/** Rows such as 1,5 beside a line of one cell could be one column, or two under a title. */
function mayBeOneColumn(sample: readonly TextRow[], decimal?: DecimalMark): boolean {
  const rows = sample.slice(sample.findIndex(({ cells }) => cells.length > 1));
  const areNumbers = rows.every(({ cells }) => isNumber(cells.join()) || isMissing(cells.join()));
  return areNumbers && (decimal === ',' || sample.some(({ cells }) => cells.length === 1));
}

export async function takeSample(source: TextSource, options: DialectOptions): Promise<Sample> {
  const { delimiter, decimal, header } = options;
  const dialect = delimiter ? dialectOf(delimiter) : await findDialect(source);
  const rows = await firstRows(source, dialect);
  const isSettled = delimiter || dialect.delimiter !== ',' || (header === false && !decimal);
  if (isSettled || !mayBeOneColumn(rows, decimal)) return { dialect, rows };
  if (decimal) return takeSample(source, { ...options, delimiter: ';' });
  const lone = rows.findLast(({ cells }) => cells.length === 1);
  throw new InputError(
    `${source.name} has one cell in line ${lone?.line}, and commas in others. If they are ` +
      'inside the numbers of one column, give --decimal , (or --decimal . for thousands). If ' +
      'they separate columns under a title, give --delimiter ,',
  );
}

/** In a table of words, no numbers show the delimiter. It is the one that cuts most rows like the first. */
export async function takeSampleOfWords(
  source: TextSource,
  { delimiter }: DialectOptions,
): Promise<Sample> {
  const samples: Sample[] = [];
  for (const candidate of delimiter ?? ',\t;|') {
    const dialect = dialectOf(candidate);
    // Under a wrong delimiter, quotes may seem to be misplaced.
    const rows = await firstRows(source, dialect).catch(() => []);
    samples.push({ dialect, rows });
  }
  const evenRows = ({ rows }: Sample): number =>
    rows.filter(({ cells }) => cells.length > 1 && cells.length === rows[0].cells.length).length;
  return samples.reduce((best, other) => (evenRows(other) > evenRows(best) ? other : best));
}

/**
 * Refuses a table that is plainly too wide, since naming and sampling a million columns takes many
 * seconds. The first row may be a header. A table near the limit gets the exact count, later.
 */
export function refuseIfTooWide(file: string, sample: readonly TextRow[]): void {
  const rows = sample.length > 1 ? sample.slice(1) : sample;
  let numeric = 0;
  for (const d of rows[0]?.cells.keys() ?? []) {
    if (rows.every(({ cells }) => isNumber(cells[d]))) numeric++;
    if (numeric <= 2 * LIMITS.columns) continue;
    throw new InputError(
      `${file} has more than ${LIMITS.columns} numeric columns. Choose up to ${LIMITS.columns} ` +
        'with --columns, or put each value on a line of its own if they are one column.',
    );
  }
}

/** Names the columns and gathers their first cells. It reads on for those that start empty. */
export async function sampleColumns(
  blocks: AsyncIterable<TextRow[]>,
  { header, indexColumns = 0, body }: Top,
  shape: Shape,
): Promise<ColumnSample[]> {
  // Delimiters at the ends of the lines make no columns.
  const used = Math.max(...[header ?? body[0], ...body].map(filledLength));
  const width = header
    ? Math.max(filledLength(header), Math.min(used, shape.length))
    : shape.length;
  const given = Array.from({ length: width }, (_, d) => clean(header?.cells[d]));
  const samples = given.map((_, d) => shape.filledCells(body, d));

  let empty = [...samples.keys()].filter((d) => samples[d].length === 0);
  for await (const block of empty.length > 0 ? blocks : []) {
    const rows = block.filter(
      (row) => row.line > body[body.length - 1].line && !shape.isComment(row),
    );
    for (const d of empty) samples[d] = shape.filledCells(rows, d);
    empty = empty.filter((d) => samples[d].length === 0);
    if (empty.length === 0) break;
  }
  while (samples.length > used && samples[samples.length - 1].length === 0) samples.pop();

  const names = nameColumns(given.with(0, given[0].replace(/^# /, '')));
  // pandas and R give their row numbers no name, and pandas makes one up when it reads them back.
  const isUnnamed = (d: number): boolean =>
    given[d] ? /^Unnamed: 0(\.\d+)?$/.test(given[d]) : d === 0;
  return samples.map((cells, d) => ({
    name: names[d],
    mayBeIndex: d < indexColumns || (!!header && isUnnamed(d)),
    cells,
  }));
}
