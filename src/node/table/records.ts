import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { isNumber } from '../../formats/text/numbers.js';
import { InputError } from '../../index.js';
import { countLines, type Text } from '../files/text.js';

/** A row of a CSV file, and the line where it starts. */
export interface CsvRecord {
  readonly line: number;
  readonly cells: string[];
}

/** The delimiters that are least likely to stand inside a cell come first. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE = { lines: 100, characters: 2 ** 20, leastLines: 10 };

/** After a stray quote the rest of a file is one cell, which the parser would search for ever longer. */
const MOST_BLOCKS_A_RECORD = 64;

/** This is far more than a fit can use, since --columns may choose from a wider table. */
const MOST_CELLS = 2 ** 20;
export const LONGEST_LINE = 64 * MOST_CELLS;

type Parsed = Papa.ParseResult<string[]>;

/** Where spaces separate the cells, several count as one, and NumPy's leading # is dropped. */
function cellsOf(row: string[], delimiter: string): string[] {
  return delimiter === ' ' ? row.filter((cell, d) => cell && (d > 0 || cell !== '#')) : row;
}

/**
 * The spaces before a cell's opening quote, which would hide it from Papa. None inside a quoted cell
 * match, since a quote there is doubled or ends the cell.
 */
function straySpaces(delimiter: string): RegExp {
  const mark = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const space = String.raw`[^\S\n${mark}]`;
  return new RegExp(`(?<=^|${mark})${space}+(?="(?:"")*(?!"|${space}*(?:${mark}|$)))`, 'gm');
}

function rowsOf(sample: string, delimiter: string): string[][] {
  const { data } = Papa.parse<string[]>(sample.replace(straySpaces(delimiter), ''), { delimiter });
  return data.map((row) => cellsOf(row, delimiter));
}

/** How many characters `delimiter` leaves in numbers. 0 unless it splits most rows. */
function merit(sample: string, delimiter: string): number {
  const rows = rowsOf(sample, delimiter).filter((row) => /\d/.test(row.join('')));
  const split = rows.filter((row) => row.length > 1);
  if (2 * split.length < rows.length) return 0;
  return split.flat().filter(isNumber).join('').length;
}

/** As in a title that holds a comma, a space follows the delimiter. */
export function isProse(cells: readonly string[]): boolean {
  return /^ \S/.test(cells[1] ?? '') && !cells[0].startsWith(' ');
}

/** Whether `delimiter` gives the line above the first number as many cells as the rows below. */
function fitsHeader(lines: string[], delimiter: string): boolean {
  const first = lines.findIndex((line) => /\b\d/.test(line));
  if (first < 1) return false;
  const [header, ...rows] = rowsOf(lines.slice(first - 1).join('\n'), delimiter);
  const alike = rows.filter((row) => row.length === header.length);
  return !isProse(header) && 2 * alike.length > rows.length;
}

async function firstLines(text: Text): Promise<string[]> {
  const lines: string[] = [];
  let characters = 0;
  for await (const block of text.blocks()) {
    for (const line of block.match(/[^\n]+/g) ?? []) {
      characters += line.length;
      const isLong =
        lines.push(line.slice(0, SAMPLE.characters)) >= SAMPLE.leastLines &&
        characters > SAMPLE.characters;
      if (isLong || lines.length === SAMPLE.lines) return lines;
    }
  }
  return lines;
}

/** Papa's own guess counts cells, so titles and decimal commas mislead it. */
export async function findDelimiter(text: Text): Promise<string> {
  const lines = await firstLines(text);
  const sample = lines.join('\n');
  const [best] = DELIMITERS.map((delimiter) => ({
    delimiter,
    merit: merit(sample, delimiter),
    fits: Number(fitsHeader(lines, delimiter)),
  }))
    .filter((one) => one.merit > 0)
    .sort((a, b) => b.fits - a.fits || b.merit - a.merit);
  if (best) return best.delimiter;
  // No number holds a tab, so it stands in for the delimiter of a single column.
  return merit(sample, ' ') > lines.filter(isNumber).join('').length ? ' ' : '\t';
}

function hasTooManyCells(line: string, delimiter: string): boolean {
  if (line.length < MOST_CELLS) return false;
  const unquoted = line.replace(/"[^"]*"/g, '"');
  return unquoted.split(delimiter === ' ' ? / +/ : delimiter, MOST_CELLS + 1).length > MOST_CELLS;
}

/** Refuses a huge row before the parser spends time on it. */
async function* tidyBlocks(text: Text, delimiter: string): AsyncGenerator<string> {
  const stray = straySpaces(delimiter);
  let line = 1;
  for await (const block of text.blocks()) {
    // Only a block's first line can be longer than one read of the file.
    if (hasTooManyCells(block.slice(0, block.indexOf('\n')), delimiter)) {
      throw new InputError(
        `${text.input.name}, line ${line} has more than ${MOST_CELLS} cells. Put each row on ` +
          'a line of its own, or each value if they are one column.',
      );
    }
    line += countLines(block);
    yield block.includes('"') ? block.replace(stray, '') : block;
  }
}

function parse(text: Text, delimiter: string): AsyncIterable<Parsed> {
  const blocks = Readable.from(tidyBlocks(text, delimiter), { highWaterMark: 1 });
  const results = new Readable({ objectMode: true, highWaterMark: 1, read: () => blocks.resume() });
  Papa.parse<string[]>(blocks, {
    delimiter,
    newline: '\n',
    chunk: (result) => results.push(result) || blocks.pause(),
    complete: () => results.push(null),
    error: (error) => results.destroy(error),
  });
  return results.on('close', () => blocks.destroy());
}

/** The rows that are not blank, a batch at a time. */
export async function* readRecords(text: Text, delimiter: string): AsyncGenerator<CsvRecord[]> {
  let line = 1;
  let barren = 0;
  const strayQuote = (): InputError =>
    new InputError(
      `${text.input.name}, line ${line}: a quote opens a cell, but none closes it at the ` +
        'cell\'s end. Remove it, or quote the whole cell and double ("") the quotes inside.',
    );
  for await (const { data, errors } of parse(text, delimiter)) {
    barren = data.length > 0 ? 0 : barren + 1;
    if (barren > MOST_BLOCKS_A_RECORD) throw strayQuote();
    const records: CsvRecord[] = [];
    for (const [index, row] of data.entries()) {
      if (index === errors[0]?.row) throw strayQuote();
      if (row.some((cell) => cell.trim())) records.push({ line, cells: cellsOf(row, delimiter) });
      line++;
      for (const cell of row) line += countLines(cell);
    }
    yield records;
  }
}
