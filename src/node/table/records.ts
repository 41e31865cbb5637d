import { Readable } from 'node:stream';
import Papa from 'papaparse';
import { InputError } from '../../index.js';
import { countLines, type Text } from '../files/text.js';
import { isNumber } from './numbers.js';

/** A row of a CSV file, and the line where it starts. */
export interface CsvRecord {
  readonly line: number;
  readonly cells: string[];
}

/** The least likely to stand inside a cell come first. */
const DELIMITERS = ['\t', ';', '|', ','];
const SAMPLE = { lines: 100, characters: 2 ** 20, leastLines: 10 };

/** After a stray quote the rest of a file is one cell, which the parser would search for ever longer. */
const MOST_BLOCKS_A_RECORD = 64;

type Parsed = Papa.ParseResult<string[]>;

/** Where spaces separate the cells, several of them count as one. */
function cellsOf(row: string[], delimiter: string): string[] {
  return delimiter === ' ' ? row.filter(Boolean) : row;
}

/** How many characters `delimiter` leaves in numbers. 0 unless it splits most rows. */
function merit(sample: string, delimiter: string): number {
  const { data } = Papa.parse<string[]>(sample, { delimiter });
  const rows = data.map((row) => cellsOf(row, delimiter)).filter((row) => /\d/.test(row.join('')));
  const split = rows.filter((row) => row.length > 1);
  if (2 * split.length < rows.length) return 0;
  return split.flat().filter(isNumber).join('').length;
}

async function firstLines(text: Text): Promise<string[]> {
  const lines: string[] = [];
  let characters = 0;
  for await (const block of text.blocks()) {
    for (const line of block.match(/[^\n]+/g) ?? []) {
      characters += line.length;
      const isLong = lines.push(line) >= SAMPLE.leastLines && characters > SAMPLE.characters;
      if (isLong || lines.length === SAMPLE.lines) return lines;
    }
  }
  return lines;
}

/** Papa's own guess counts cells, so titles and decimal commas mislead it. */
export async function findDelimiter(text: Text): Promise<string> {
  const lines = await firstLines(text);
  const sample = lines.join('\n');
  const merits = DELIMITERS.map((delimiter) => merit(sample, delimiter));
  const best = Math.max(...merits);
  if (best > 0) return DELIMITERS[merits.indexOf(best)];
  // No number holds a tab, so it stands in for the delimiter of a single column.
  return merit(sample, ' ') > lines.filter(isNumber).join('').length ? ' ' : '\t';
}

function parse(text: Text, delimiter: string): AsyncIterable<Parsed> {
  const blocks = Readable.from(text.blocks(), { highWaterMark: 1 });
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
