import { count } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import {
  type ColumnOptions,
  type Selection,
  selectColumns,
  type Column as TypedColumn,
} from '../../formats/columns.js';
import { nameColumns } from '../../formats/names.js';
import {
  clean,
  type DecimalMark,
  isMissing,
  isNumber,
  markOf,
} from '../../formats/text/numbers.js';
import { InputError } from '../../index.js';
import type { Text } from '../files/text.js';
import { cellsAt, filledLength, findTableStart, isNumeric, type TableStart } from './header.js';
import { type CsvRecord, findDelimiter, readRecords } from './records.js';

export interface LayoutOptions extends ColumnOptions {
  readonly delimiter?: string;
  readonly decimal?: DecimalMark;
  readonly header?: boolean;
}

export interface Column {
  readonly index: number;
  readonly name: string;
  /** The mark is undefined if nothing in the first rows shows it. */
  readonly mark?: DecimalMark;
  /** Whether, without a mark, 1.500 could be fifteen hundred. */
  readonly pointsMayGroup: boolean;
}

/** How a file holds its numbers. */
export interface Layout extends TableStart {
  readonly delimiter: string;
  readonly names: readonly string[];
  readonly columns: readonly Column[];
  readonly weights?: Column;
  readonly selection: Selection;
  readonly omissions: readonly string[];
}

const SAMPLE = { rows: 1000, cells: 100_000, leastRows: 50 };

async function firstRecords(text: Text, delimiter: string): Promise<CsvRecord[]> {
  const sample: CsvRecord[] = [];
  let cells = 0;
  for await (const records of readRecords(text, delimiter)) {
    for (const record of records) {
      cells += record.cells.length;
      const rows = sample.push(record);
      if (rows >= SAMPLE.rows || (cells > SAMPLE.cells && rows >= SAMPLE.leastRows)) return sample;
    }
  }
  return sample;
}

/** Reads on for the columns that are empty in the first rows, since they may have numbers below. */
async function sampleFurther(
  batches: AsyncIterable<CsvRecord[]>,
  samples: string[][],
  after: number,
): Promise<void> {
  let empty = [...samples.keys()].filter((d) => samples[d].every(isMissing));
  if (empty.length === 0) return;
  for await (const batch of batches) {
    const records = batch.filter(({ line }) => line > after);
    for (const d of empty) samples[d] = cellsAt(records, d);
    empty = empty.filter((d) => samples[d].every(isMissing));
    if (empty.length === 0) return;
  }
}

/** Rows such as 1,5 beside a line of one cell could be one column, or two under a title. */
function mayBeOneColumn(sample: readonly CsvRecord[], decimal?: DecimalMark): boolean {
  const rows = sample.slice(sample.findIndex(({ cells }) => cells.length > 1));
  const areNumbers = rows.every(({ cells }) => isNumber(cells.join()) || isMissing(cells.join()));
  return areNumbers && (decimal === ',' || sample.some(({ cells }) => cells.length === 1));
}

async function delimit(
  text: Text,
  options: LayoutOptions,
): Promise<{ delimiter: string; sample: CsvRecord[] }> {
  const delimiter = options.delimiter ?? (await findDelimiter(text));
  const sample = await firstRecords(text, delimiter);
  const isTitled = options.header === false && !options.decimal;
  const isSettled = options.delimiter || delimiter !== ',' || isTitled;
  if (isSettled || !mayBeOneColumn(sample, options.decimal)) return { delimiter, sample };
  if (options.decimal) return delimit(text, { ...options, delimiter: ';' });
  const lone = sample.findLast(({ cells }) => cells.length === 1);
  throw new InputError(
    `${text.input.name} has one cell in line ${lone?.line}, and commas in others. If they are ` +
      'inside the numbers of one column, give --decimal , (or --decimal . for thousands). If ' +
      'they separate columns under a title, give --delimiter ,',
  );
}

/** pandas and R give their row numbers no name, and pandas makes one up when it reads them back. */
function isIndexName(name: string, d: number): boolean {
  return name === '' ? d === 0 : /^Unnamed: 0(\.\d+)?$/.test(name);
}

function kindOf(cells: string[], mayBeIndex: boolean): TypedColumn['kind'] {
  const numeric = isNumeric(cells);
  if (!numeric) return numeric === undefined ? 'empty' : 'text';
  return mayBeIndex && cells.every((cell) => /^\d+$/.test(clean(cell))) ? 'index' : 'number';
}

/** The lines above the first row that are not its header. */
function omittedAbove(sample: CsvRecord[], { header, first }: TableStart): string[] {
  const start = header ?? first;
  const titles = sample.findIndex(({ line }) => line === start.line);
  const units = sample.slice(titles + 1, sample.indexOf(first));
  return [
    ...(titles > 0 ? [`${count(titles, 'line')} above line ${start.line}`] : []),
    ...units.map(({ line }) => `line ${line} (units)`),
  ];
}

/**
 * Refuses a table that is plainly too wide, since naming and sampling a million columns takes many
 * seconds. The first record may be a header. A table near the limit gets the exact count, later.
 */
function refuseIfPlainlyTooWide(file: string, sample: readonly CsvRecord[]): void {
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

/** Each column's decimal mark. One that shows none takes that of the others, if they agree. */
function marksOf(samples: string[][]): (DecimalMark | undefined)[] {
  const marks = samples.map((cells) => {
    const mark = markOf(cells);
    return mark && isNumeric(cells) ? mark : undefined;
  });
  const [usual, other] = new Set(marks.filter(Boolean));
  return other ? marks : marks.map(() => usual);
}

/** Programs write 1.5 beside 950, or 1.500 beside 950.000, but not 1.500 beside 950. */
function pointsMayGroup(cells: string[], delimiter: string): boolean {
  const has = (pattern: RegExp): boolean => cells.some((cell) => pattern.test(clean(cell)));
  return delimiter === ';' || (has(/\.\d\d0$/) && has(/^-?[1-9]\d*$/));
}

export async function findLayout(text: Text, options: LayoutOptions): Promise<Layout> {
  const file = text.input.name;
  const { delimiter, sample } = await delimit(text, options);
  if (!options.columns && !options.needs) refuseIfPlainlyTooWide(file, sample);
  const top = findTableStart(file, sample, delimiter, options.header);
  const { header, first } = top;
  const names = nameColumns(
    Array.from({ length: top.width }, (_, d) =>
      d === 0 ? clean(header?.cells[0]).replace(/^# /, '') : (header?.cells[d] ?? ''),
    ),
  );
  const body = sample.slice(sample.indexOf(first));
  // Delimiters at the ends of the lines make no columns.
  const used = Math.max(...[header ?? first, ...body].map(({ cells }) => filledLength(cells)));
  const samples = names.slice(0, header ? used : undefined).map((_, d) => cellsAt(body, d));
  await sampleFurther(readRecords(text, delimiter), samples, body[body.length - 1].line);

  const omissions = omittedAbove(sample, top);
  const columns = samples
    .map((cells, d) => ({
      name: names[d],
      kind: kindOf(cells, !!header && isIndexName(clean(header.cells[d]), d)),
    }))
    .filter(({ kind }, d) => d < used || kind !== 'empty');
  const selection = selectColumns({ file, columns, isNamed: !!header }, options);

  const marks = marksOf(samples);
  const column = (index: number): Column => ({
    index,
    name: names[index],
    mark: options.decimal ?? marks[index],
    pointsMayGroup: pointsMayGroup(samples[index] ?? [], delimiter),
  });
  return {
    ...top,
    delimiter,
    names,
    omissions,
    columns: selection.features.map((feature) => column(feature.column)),
    selection,
    weights: selection.weights && column(selection.weights.column),
  };
}
