import { cellsAt, type Dialect, filledLength, type TextRow } from './cells.js';
import { isProse } from './dialect.js';
import { areRising, areWhole, countsRows } from './labels.js';
import { clean, isNumber } from './numbers.js';
import { mostly, type Shape } from './shape.js';
import { isUnit } from './units.js';

/** The top of a table. */
export interface Top {
  /** Its cells stand over their columns, even if the file has them one short or in two levels. */
  readonly header?: TextRow;
  readonly units?: TextRow;
  /** How many of the first columns are an index that pandas has named in a row of its own. */
  readonly indexColumns?: number;
  /** The sample's rows of data. There is at least one. */
  readonly body: readonly TextRow[];
}

/** What is known before the header is. */
export interface Clues {
  readonly shape: Shape;
  readonly dialect: Dialect;
  /** What `--header` or `--no-header` says. */
  readonly hasHeader?: boolean;
}

function areDistinct(cells: readonly string[]): boolean {
  return new Set(cells).size === cells.length;
}

/** The row under a header may hold units. A lone word counts only if it is a known unit. */
function isUnits(row: TextRow, shape: Shape): boolean {
  const filled = shape.cells(row).filter((cell) => cell === '-' || !shape.marks.has(cell));
  const areKnown = shape.marks.filled(row.cells).map(clean).every(isUnit);
  return shape.numbers(row) === 0 && (filled.length > 1 || (areKnown && shape.readsAsUnits(row)));
}

/** pandas repeats the names of a header's upper level, and the next row tells them apart. */
function isLowerLevel(header: TextRow, [row, ...below]: readonly TextRow[], shape: Shape): boolean {
  if (below.length === 0 || areDistinct(header.cells.filter(Boolean))) return false;
  if (shape.numbers(row) === 0) return !shape.words(row).every(isUnit);
  // Numbers are names only if they are the table's only years, or have pandas' empty corner.
  const hasYears = (one: TextRow): boolean =>
    shape
      .cells(one)
      .filter(isNumber)
      .every((cell) => /^(19|20)\d\d$/.test(cell));
  const lower = shape.cells(row);
  const named = shape.cells(header).filter((_, d) => !shape.marks.has(lower[d]));
  if (areDistinct(named)) return false;
  return (
    (hasYears(row) && !below.some((one) => shape.isData(one) && hasYears(one))) ||
    (!header.cells[0] && cellsAt([row, ...below], 0).lastIndexOf('') === 0)
  );
}

function withCorner({ line, cells }: TextRow, corner: readonly string[], replaced = 0): TextRow {
  return { line, cells: [...corner, ...cells.slice(replaced)] };
}

/** Joins the levels of a header into names such as `north_lo`. */
function joinLevels(
  first: TextRow,
  rows: readonly TextRow[],
  shape: Shape,
): Top & { header: TextRow } {
  let [header, body] = [first, rows];
  while (isLowerLevel(header, body, shape)) {
    const levels = [header, body[0]];
    const nameAt = (d: number): string => cellsAt(levels, d).map(clean).filter(Boolean).join('_');
    header = { line: first.line, cells: header.cells.map((_, d) => nameAt(d)) };
    body = body.slice(1);
  }
  // Over its row numbers pandas writes the names of the levels.
  const namesLevels = header !== first && first.cells[0] !== first.cells[1] && rows[0].cells[0];
  const isIndex = namesLevels && areRising(cellsAt(body, 0).filter(isNumber));
  return { header: isIndex ? withCorner(header, [''], 1) : header, body };
}

/** Under a header of several rows, pandas gives the names of its index a row of their own. */
function namesIndex(header: TextRow, row: TextRow): boolean {
  const names = row.cells.slice(0, filledLength(row));
  return names.every((name, d) => !isNumber(name) && (d === 0 || !header.cells[d]));
}

/** Whether the first cells are row names, which R leaves out of its header. */
function lacksCorner(header: TextRow, body: readonly TextRow[], clues: Clues): boolean {
  const length = header.cells.length + 1;
  const isShort = body.every((row) => row.cells.length >= length && filledLength(row) <= length);
  const full = body.filter((row) => filledLength(row) === length);
  if (!isShort || 2 * full.length < body.length || header.cells.some(isNumber)) return false;
  const labels = cellsAt(body, 0).map(clean);
  const areWords = !mostly(labels, isNumber);
  if (clues.hasHeader) {
    return areWords || (areDistinct(labels) && areWhole(labels));
  }
  // R puts no space after a comma, as the writer of a title does.
  if (isProse(header.cells) && !isProse(body[0].cells)) return false;
  // Between commas, the extra cell could be the decimals of a number.
  const mayBeSplit = ({ cells }: TextRow): boolean =>
    cells.some((cell, d) => /^-?\d+$/.test(cell) && /^\d+$/.test(cells[d + 1]));
  const hasFraction = ({ cells }: TextRow): boolean =>
    cells.some((cell) => /[.,]/.test(cell) && isNumber(cell));
  const mayBeDecimals =
    clues.dialect.delimiter === ',' && full.some(mayBeSplit) && !body.some(hasFraction);
  // Between spaces, a title could stand over a column of years.
  const areRowNumbers = clues.dialect.delimiter === ' ' ? countsRows(labels) : areRising(labels);
  return !mayBeDecimals && (areWords || areRowNumbers);
}

/** Takes from the rows under a header's first line all that is not data yet. */
export function completeHeader(first: TextRow, rows: readonly TextRow[], clues: Clues): Top {
  const { shape } = clues;
  let { header, body } = joinLevels(first, rows, shape);
  const isJoined = body.length < rows.length;
  const mayBeUnits = body.length > 0 && !(isJoined && shape.isTitle(body[0]));
  const units = mayBeUnits && isUnits(body[0], shape) ? body[0] : undefined;
  if (units) body = body.slice(1);

  const hasLevels = isJoined || (units && !first.cells[0] && !shape.readsAsUnits(units));
  const hasIndexRow = hasLevels && body.length > 0 && namesIndex(header, body[0]);
  const indexColumns = hasIndexRow ? filledLength(body[0]) : 0;
  if (hasIndexRow) {
    const names = body[0].cells.slice(0, indexColumns);
    [header, body] = [withCorner(header, names, names.length), body.slice(1)];
  }
  const untitled = body.filter((row) => !shape.isTitle(row));
  if (untitled.length > 0 && lacksCorner(header, untitled, clues))
    header = withCorner(header, ['']);
  return { header, units, indexColumns, body };
}
