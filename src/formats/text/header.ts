import { count, InputError } from '../../core/errors.js';
import { cellsAt, filledLength, type TextRow } from './cells.js';
import { isCommentSign, looksLikeComment, mayBeComment } from './comments.js';
import { isProse } from './dialect.js';
import { areYears, countsColumns, countsRows, isYear } from './labels.js';
import { type Clues, completeHeader, type Top } from './levels.js';
import { isNumber } from './numbers.js';
import type { Shape } from './shape.js';
import { isUnit } from './units.js';

/** As in `inf`, `#DIV/0!` or `about 5`. */
const FAILED_NUMBER = /^[-+]?inf(inity)?$|^#[A-Z]|(^|[\s<>~≈])\p{Nd}/iu;

/** Spaces or commas cut a title into cells too, but it is too long or a blank line follows it. */
function isTitleOf(header: TextRow, row: TextRow, { shape, dialect }: Clues): boolean {
  const isSpaced = dialect.delimiter === ' ';
  const standsApart = header.line > row.line + 1 || (isSpaced && row.cells.length > shape.length);
  const hasNames = shape.numbers(header) === 0 && !shape.readsAsUnits(header);
  const fits = header.cells.length >= shape.length - 1 && header.cells.length <= shape.length;
  return (isSpaced || isProse(row.cells)) && standsApart && hasNames && fits;
}

/** Chooses the row with the most names. In a tie the earlier wins, unless it is a short title. */
function mostNamed(rows: readonly TextRow[], clues: Clues): TextRow | undefined {
  const { shape } = clues;
  const outranks = (later: TextRow, earlier: TextRow): boolean => {
    if (isTitleOf(later, earlier, clues)) return true;
    const isPartOfIt =
      later.line === earlier.line + 1 &&
      (shape.readsAsUnits(later) || earlier.cells[0] === earlier.cells[1]);
    // Above its units, even a word such as `1st` is a name.
    const named = isPartOfIt ? shape.words(earlier).length : shape.names(earlier);
    const lead = shape.names(later) - named || filledLength(later) - filledLength(earlier);
    if (lead !== 0 || isPartOfIt) return lead > 0;
    const names = shape.words(later).filter((word) => !FAILED_NUMBER.test(word));
    const isUnderTitle =
      isProse(earlier.cells) && !isProse(later.cells) && names.length > 0 && later.cells[0] !== '';
    return shape.length <= 2 && (names.length === shape.length || isUnderTitle);
  };
  const worded = rows.filter((row) => shape.words(row).length > 0);
  return worded.length > 0 ? worded.reduce((a, b) => (outranks(b, a) ? b : a)) : undefined;
}

/** NumPy and NOAA name their columns in a comment: the last with a word for each, and no units. */
function namingComment(comments: TextRow[], body: TextRow[], clues: Clues): TextRow | undefined {
  const { shape, dialect } = clues;
  const isSpaced = dialect.delimiter === ' ';
  // With no other comment near it, a line's sign may be the name of the first column.
  const isLone = comments.filter((row) => shape.isComment(row)).length === 1;
  const labels = cellsAt(body, 0);
  const hasRowNames = countsRows(labels) || (isLone && !labels.some(isNumber));
  const least = Math.min(shape.length, filledLength(body[0])) - (isSpaced && hasRowNames ? 1 : 0);
  const fitting = comments.flatMap(({ line, cells }) => {
    const isShare = isLone && cells[0] === '%' && cells.length === shape.length;
    const dropsSign = isSpaced && isCommentSign(cells[0]) && !isShare;
    const row = { line, cells: dropsSign ? cells.slice(1) : cells };
    const isSentence = isSpaced && /:$|[a-z]{4}\.$/.test(row.cells.at(-1) ?? '');
    const fits = row.cells.length >= least && filledLength(row) <= shape.length;
    const hasNames =
      shape.words(row).length > 0 &&
      (/\p{L}/u.test(row.cells.join()) || (isLone && /^[#%]$/.test(row.cells[0])));
    // Years are names only in a line that is set out like the rows, such as `#,country,2019`.
    const isLikeRows = !dropsSign && isProse(cells) === isProse(body[0].cells);
    const isValue = (cell: string): boolean =>
      isNumber(cell) && !(isLikeRows && isYear(Number(cell)));
    return fits && hasNames && !isSentence && !shape.cells(row).some(isValue) ? [row] : [];
  });
  const [last, before] = fitting.reverse();
  const unitsIn = (row: TextRow): number => shape.words(row).filter(isUnit).length;
  return before?.line === last?.line - 1 && unitsIn(last) > unitsIn(before) ? before : last;
}

/** A row gives way to a comment's names only if it is a title above them or units below. */
function yieldsTo(row: TextRow, comment: TextRow, comments: TextRow[], shape: Shape): boolean {
  if (row.line > comment.line) return row.line === comment.line + 1 && shape.readsAsUnits(row);
  if (row.line < comments[0].line - 1) return true;
  const isShort = row.cells.length < comment.cells.length;
  if (!isShort && comment.line === row.line + 1 && shape.readsAsUnits(comment)) return false;
  // Of two lines over one column the later is its name, as `#id` or `% share` may well be.
  if (shape.length === 1) return comments.length === 1 && !comment.cells[0].startsWith('# ');
  if (row.cells.length < shape.length - 1) return true;
  if (isProse(row.cells)) return isShort || !isProse(comment.cells);
  const [first] = comment.cells;
  return isShort && !isProse(comment.cells) && mayBeComment(first) && !isCommentSign(first);
}

/** What pandas writes above an array: nothing over the index, and then 0, 1, 2… */
function isArrayHeader({ cells: [corner, ...names] }: TextRow): boolean {
  return corner === '' && names.every((name, d) => name === String(d));
}

/** Years are names if a word stands beside them or a title above, unless they are under names. */
function namesYears([row, ...below]: TextRow[], above: TextRow[], shape: Shape): boolean {
  if (!areYears(shape.cells(row), shape.cellsOfAll(below))) return false;
  if (above.some((title) => shape.words(title).length === shape.numeric.length)) return false;
  // A row with missing cells is no title.
  const last = above.find(
    ({ line, cells }) => line === row.line - 1 && cells.length === shape.length,
  );
  if (last && shape.numbers(last) > 0 && shape.words(last).length === 0) return false;
  const years = row.cells.filter(isNumber).length;
  return above.length > 0 || (years > 2 && filledLength(row) > years);
}

/** Why the top of a table can be read in two ways, if it can. */
function doubtOf({ header, body }: Top, shape: Shape): string | undefined {
  const either = 'so it could be the header or a row. Say which with --header or --no-header.';
  if (!header) {
    const [first, ...below] = shape.cellsOfAll(body);
    return countsColumns(first, below) ? `counts columns or years, ${either}` : undefined;
  }
  if (header.cells.length < filledLength(body[0]) && body[0].cells.length === shape.length) {
    return (
      `has ${count(header.cells.length, 'name')}, but the rows have ${shape.length} cells. If ` +
      'their first cells are row names, give --header. If it is a title, give --no-header. If ' +
      'commas mark both cells and decimals, save the file again with semicolons.'
    );
  }
  const numbers = shape.cells(header).filter(isNumber);
  if (isArrayHeader(header) || areYears(numbers, shape.cellsOfAll(body))) return undefined;
  const words = shape.words(header).length;
  const mayBeRow = numbers.length >= words || (words === 1 && shape.names(header) === 0);
  return mayBeRow ? `mixes numbers and words, ${either}` : undefined;
}

/** Looks for the header down to the first row that is plainly data. */
function topOf(sample: readonly TextRow[], clues: Clues): Top {
  const { shape, hasHeader } = clues;
  const rows = sample.filter((row) => !shape.isComment(row));
  const untitled = rows.filter((row) => !shape.isTitle(row));
  const start = untitled.findIndex((row) => shape.isData(row) && !looksLikeComment(row.cells[0]));
  const data = untitled.slice(Math.max(start, 0));
  const isAbove = ({ line }: TextRow): boolean => line < data[0]?.line;
  const worded = mostNamed(untitled.slice(0, start < 0 ? 1 : start), clues);
  const hasYears = start >= 0 && namesYears(data, rows.filter(isAbove), shape);
  if (hasHeader === false) {
    const isRow = (row: TextRow): boolean =>
      !worded || row.line > worded.line || shape.numbers(row) > 0;
    return { body: hasYears ? data : untitled.filter(isRow) };
  }

  const comments = sample.filter((row) => isAbove(row) && mayBeComment(row.cells[0]));
  const commented = comments.length > 0 ? namingComment(comments, data, clues) : undefined;
  const topmost = untitled.find((row) => shape.cells(row).some(Boolean));
  const header = [
    hasYears && data[0],
    worded && !(commented && yieldsTo(worded, commented, comments, shape)) && worded,
    topmost && isArrayHeader(topmost) && topmost,
    commented,
    hasHeader && topmost,
  ].find((row) => typeof row === 'object');
  if (!header) return { body: untitled };
  const below = rows.filter(({ line }) => line > header.line);
  return completeHeader(header, below, clues);
}

/** Finds the header among a file's first rows, or stops if they can be read in two ways. */
export function findTop(file: string, sample: readonly TextRow[], clues: Clues): Top {
  const top = topOf(sample, clues);
  const { header, body } = top;
  if (body.length === 0) throw new InputError(`${file} has a header, but no rows.`);
  const doubt = clues.hasHeader === undefined && doubtOf(top, clues.shape);
  if (doubt) throw new InputError(`${file}, line ${(header ?? body[0]).line} ${doubt}`);
  return top;
}
