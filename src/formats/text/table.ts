import { count } from '../../core/errors.js';
import { type ColumnOptions, type Selection, selectColumns } from '../columns.js';
import { MissingMarks, type MissingOptions } from '../missing.js';
import { type Dialect, filledLength, readRows, type TextRow } from './cells.js';
import { findTop } from './header.js';
import type { TextSource } from './lines.js';
import { type DialectOptions, refuseIfTooWide, sampleColumns, takeSample } from './sample.js';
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

/** Decides how to read a text: its cells, the shape of a row, its header, and its columns. */
export async function describeTable(
  source: TextSource,
  options: TextTableOptions,
): Promise<TextTable> {
  const file = source.name;
  const { dialect, rows } = await takeSample(source, options);
  if (!options.columns && !options.needs && !options.exclude) refuseIfTooWide(file, rows);
  const shape = Shape.of(file, rows, new MissingMarks(options.na));
  const top = findTop(file, rows, { shape, dialect, hasHeader: options.header });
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
