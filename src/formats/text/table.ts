import { count } from '../../core/errors.js';
import { type ColumnOptions, type Selection, selectColumns } from '../columns.js';
import { MissingMarks, type MissingOptions } from '../missing.js';
import { type Dialect, filledLength, readRows, type TextRow } from './cells.js';
import { findTop } from './header.js';
import type { Top } from './levels.js';
import type { TextSource } from './lines.js';
import { isNumber } from './numbers.js';
import {
  type DialectOptions,
  refuseIfTooWide,
  type Sample,
  sampleColumns,
  takeSample,
  takeSampleOfWords,
} from './sample.js';
import { Shape } from './shape.js';
import { type TextColumn, typeColumns } from './types.js';

export interface TextTableOptions extends DialectOptions, ColumnOptions, MissingOptions {}

/** All that was decided about a text table, from its first rows. */
export interface TextTable {
  readonly source: TextSource;
  readonly dialect: Dialect;
  readonly shape: Shape;
  readonly header?: TextRow;
  /** The line of the first row of data. */
  readonly firstLine: number;
  /** How many cells a row may have. */
  readonly width: number;
  readonly columns: readonly TextColumn[];
  readonly selection: Selection;
  /** The titles and units above the first row. */
  readonly omissions: readonly string[];
}

interface Outline extends Sample {
  readonly shape: Shape;
  readonly top: Top;
}

async function outlineOfNumbers(source: TextSource, options: TextTableOptions): Promise<Outline> {
  const file = source.name;
  const { dialect, rows } = await takeSample(source, options);
  if (!options.columns && !options.needs && !options.exclude) refuseIfTooWide(file, rows);
  const shape = Shape.of(file, rows, new MissingMarks(options.na));
  return {
    dialect,
    rows,
    shape,
    top: findTop(file, rows, { shape, dialect, hasHeader: options.header }),
  };
}

/** A table of categories alone. Nothing tells its header from a row, so its first line is one unless told. */
async function outlineOfWords(
  source: TextSource,
  options: TextTableOptions,
): Promise<Outline | undefined> {
  if (!options.categorical && !options.categoricalAt?.length) return undefined;
  const sample = await takeSampleOfWords(source, options);
  // Under a title, or set out with spaces, a table of numbers may have one cell a line here.
  const hidesNumbers = sample.rows.some(
    ({ cells }) => cells.length === 1 && cells[0].split(/[\s;|]/).some(isNumber),
  );
  const shape = hidesNumbers ? undefined : Shape.ofWords(sample.rows, new MissingMarks(options.na));
  if (!shape) return undefined;
  const rows = sample.rows.filter((row) => !shape.isComment(row));
  if (rows.length < 2) return undefined;
  const top = options.header === false ? { body: rows } : { header: rows[0], body: rows.slice(1) };
  return { ...sample, shape, top };
}

/** Decides how to read a text: its cells, the shape of a row, its header, and its columns. */
export async function describeTable(
  source: TextSource,
  options: TextTableOptions,
): Promise<TextTable> {
  const file = source.name;
  const { dialect, rows, shape, top } =
    (await outlineOfWords(source, options)) ?? (await outlineOfNumbers(source, options));
  const samples = await sampleColumns(readRows(source, dialect), top, shape);
  const columns = typeColumns(samples, dialect.delimiter, options.decimal);

  const { header, units, body } = top;
  const selection = selectColumns(
    { file, columns, isNamed: !!header, prefers: 'numbers' },
    options,
  );
  const start = (header ?? body[0]).line;
  const titles = rows.filter((row) => row.line < start && !shape.isComment(row)).length;
  const omissions = [
    ...(titles > 0 ? [`${count(titles, 'line')} above line ${start}`] : []),
    ...(units ? [`line ${units.line} (units)`] : []),
  ];
  const width = Math.max(shape.length, header ? filledLength(header) : 0);
  const firstLine = body[0].line;
  return { source, dialect, shape, header, firstLine, width, columns, selection, omissions };
}
