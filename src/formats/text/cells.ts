import Papa from 'papaparse';
import { InputError } from '../../core/errors.js';
import { looksLikeComment } from './comments.js';
import { countLines, type TextSource } from './lines.js';

/** How lines are cut into cells. */
export interface Dialect {
  readonly delimiter: string;
  /** Whether several delimiters in a row count as one. Among spaces, a tab is one of them. */
  readonly mergesRuns: boolean;
}

/** The cells of a row, and the line where it starts. */
export interface TextRow {
  readonly line: number;
  readonly cells: readonly string[];
}

/** This is far more than a fit can use, since --columns may choose from a wider table. */
const MOST_CELLS = 2 ** 20;
export const LONGEST_LINE = 64 * MOST_CELLS;

/** After a stray quote the rest of a file is one cell, which the parser would search for ever longer. */
const MOST_BLOCKS_A_ROW = 64;

export function dialectOf(delimiter: string): Dialect {
  return { delimiter, mergesRuns: delimiter === ' ' };
}

/** The number of cells up to the last that holds anything. */
export function filledLength({ cells }: TextRow): number {
  return 1 + cells.findLastIndex((cell) => cell.trim() !== '');
}

export function cellsAt(rows: readonly TextRow[], column: number): string[] {
  return rows.map(({ cells }) => cells[column] ?? '');
}

/** Leaves one delimiter of each run outside quotes, and none at the ends of a line. */
function withoutRuns(text: string, delimiter: string): string {
  const blank = delimiter === ' ' ? '[ \t]' : '\t';
  const quotedOrRun = new RegExp(`(?<=^|${blank})((?:"[^"\n]*")+)|${blank}+`, 'gm');
  const merged = text.includes('"')
    ? text.replace(quotedOrRun, (_, quoted?: string) => quoted ?? delimiter)
    : text.replace(new RegExp(`${blank}{2,}|\t`, 'g'), delimiter);
  return merged.replace(new RegExp(`^${delimiter}|${delimiter}$`, 'gm'), '');
}

/**
 * Removes the spaces before a cell's opening quote, which would hide it from Papa. None inside a
 * quoted cell match, since a quote there is doubled or ends the cell.
 */
function withoutIndents(text: string, delimiter: string): string {
  if (!/[^\S\n]"/.test(text)) return text;
  const mark = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const space = String.raw`[^\S\n${mark}]`;
  const indent = `(?<=^|${mark})${space}+(?="(?:"")*(?!"|${space}*(?:${mark}|$)))`;
  return text.replace(new RegExp(indent, 'gm'), '');
}

function tidy(text: string, { delimiter, mergesRuns }: Dialect): string {
  return withoutIndents(mergesRuns ? withoutRuns(text, delimiter) : text, delimiter);
}

/** Cuts a sample into cells, whatever is wrong with its quotes. */
export function splitSample(sample: string, dialect: Dialect): string[][] {
  return Papa.parse<string[]>(tidy(sample, dialect), { delimiter: dialect.delimiter }).data;
}

function hasTooManyCells(line: string, delimiter: string): boolean {
  if (line.length < MOST_CELLS) return false;
  const unquoted = line.replace(/"[^"]*"/g, '"');
  return unquoted.split(delimiter === ' ' ? /\s+/ : delimiter, MOST_CELLS + 1).length > MOST_CELLS;
}

function afterLines(text: string, lines: number): string {
  let at = 0;
  for (let line = 0; line < lines; line++) at = text.indexOf('\n', at) + 1;
  return text.slice(at);
}

/** Yields the rows that are not blank, a block at a time. */
export async function* readRows(source: TextSource, dialect: Dialect): AsyncGenerator<TextRow[]> {
  const { delimiter } = dialect;
  let line = 1;
  /** The text that is not in rows yet, since a quoted cell goes on in the next block. */
  let rest = '';
  let waited = 0;
  const strayQuote = (): InputError =>
    new InputError(
      `${source.name}, line ${line}: a quote opens a cell, but none closes it at the ` +
        'cell\'s end. Remove it, or quote the whole cell and double ("") the quotes inside.',
    );

  /** Moves whole rows from `rest` to `rows`, and tells whether a faulty quote stopped it. */
  const takeRows = (rows: TextRow[]): boolean => {
    const parser = new Papa.Parser({ delimiter, newline: '\n' });
    const { data, errors }: Papa.ParseResult<string[]> = parser.parse(rest, 0, true);
    const first = line;
    const isRowALine = errors.length === 0 && data.length === countLines(rest);
    for (const cells of data.slice(0, errors[0]?.row)) {
      if (cells.some((cell) => cell.trim())) rows.push({ line, cells });
      line++;
      if (!isRowALine) for (const cell of cells) line += countLines(cell);
    }
    rest = isRowALine ? '' : afterLines(rest, line - first);
    return errors.length > 0;
  };

  for await (const block of source.blocks()) {
    // Only a block's first line can be longer than one read of the file.
    if (hasTooManyCells(block.slice(0, block.indexOf('\n')), delimiter)) {
      throw new InputError(
        `${source.name}, line ${line + countLines(rest)} has more than ${MOST_CELLS} cells. Put ` +
          'each row on a line of its own, or each value if they are one column.',
      );
    }
    const rows: TextRow[] = [];
    rest += tidy(block, dialect);
    let isFaulty = takeRows(rows);
    // A comment's quotes need not be in pairs.
    while (looksLikeComment(rest) && /^[^\n]*"/.test(rest)) {
      rest = rest.replace(/^[^\n]*/, (comment) => comment.replaceAll('"', "'"));
      isFaulty = takeRows(rows);
    }
    waited = rows.length > 0 || !rest ? 0 : waited + 1;
    if (isFaulty || waited > MOST_BLOCKS_A_ROW) throw strayQuote();
    yield rows;
  }
  if (rest) throw strayQuote();
}
