import { InputError } from '../../core/errors.js';
import { quote } from '../wording.js';
import { type Dialect, dialectOf, splitSample } from './cells.js';
import { looksLikeComment } from './comments.js';
import type { TextSource } from './lines.js';
import { isList } from './lists.js';
import { isNumber } from './numbers.js';

const [TABS, COMMAS, SPACES] = ['\t', ',', ' '].map(dialectOf);
const TAB_RUNS: Dialect = { delimiter: '\t', mergesRuns: true };
/** The delimiters that are least likely to stand inside a cell come first. */
const DELIMITERS = [TABS, dialectOf(';'), dialectOf('|'), COMMAS];
const SAMPLE = { lines: 100, characters: 2 ** 20, leastLines: 10 };

/** The first lines that are no comments, unless only comments have digits. Those of a quoted cell count as one. */
async function firstLines(source: TextSource): Promise<string[]> {
  const lines: string[] = [];
  const comments: string[] = [];
  let characters = 0;
  let isQuoted = false;
  for await (const block of source.blocks()) {
    for (const whole of block.match(/[^\n]+/g) ?? []) {
      const line = whole.slice(0, SAMPLE.characters);
      const hasOddQuote = line.split('"').length % 2 === 0;
      if (isQuoted) {
        lines[lines.length - 1] += `\n${line}`;
        isQuoted = !hasOddQuote && lines[lines.length - 1].length < SAMPLE.characters;
      } else if (!looksLikeComment(line) || /[\t;|]"?-?\d|,\S/.test(line)) {
        lines.push(line);
        isQuoted = hasOddQuote && /(^|[\s,;|])"/.test(line);
      } else if (comments.length < SAMPLE.lines) comments.push(line);
      characters += line.length;
      const isLong = characters > SAMPLE.characters && lines.length >= SAMPLE.leastLines;
      if (!isQuoted && (isLong || lines.length >= SAMPLE.lines)) return lines;
    }
  }
  return lines.some((line) => /\d/.test(line)) ? lines : [...lines, ...comments];
}

function lengthInNumbers(cells: readonly string[]): number {
  return cells.filter((cell) => isNumber(cell) || isList(cell)).join('').length;
}

/** How many characters a dialect leaves in numbers. It is 0 unless the dialect splits most rows. */
function merit(lines: string[], dialect: Dialect): number {
  const rows = splitSample(lines.join('\n'), dialect).filter((row) => /\d/.test(row.join('')));
  const split = rows.filter((row) => row.length > 1);
  return 2 * split.length < rows.length ? 0 : lengthInNumbers(split.flat());
}

/** As in a title that holds a comma, a space follows the delimiter. */
export function isProse(cells: readonly string[]): boolean {
  return /^ \S/.test(cells[1] ?? '') && !cells[0].startsWith(' ');
}

/** Whether a dialect gives the line above the first number as many cells as the rows below. */
function fitsHeader(lines: string[], dialect: Dialect): boolean {
  const first = lines.findIndex((line) => /\b\d/.test(line));
  if (first < 1) return false;
  const [header, ...rows] = splitSample(lines.slice(first - 1).join('\n'), dialect);
  const alike = rows.filter((row) => row.length === header.length);
  return header.length > 1 && !isProse(header) && 2 * alike.length > rows.length;
}

function isEven(lines: string[], dialect: Dialect): boolean {
  return new Set(splitSample(lines.join('\n'), dialect).map((row) => row.length)).size === 1;
}

function holdsSeveralNumbers(cell: string): boolean {
  return !isNumber(cell) && /\S\s+\S/.test(cell) && cell.trim().split(/\s+/).every(isNumber);
}

/** Tabs may only line the cells up, alone or with spaces. */
function amongTabs(lines: string[]): Dialect {
  const rows = lines.filter((line) => line.trim() && line.includes('\t'));
  const cells = splitSample(rows.join('\n'), TABS).flat();
  if (cells.some(holdsSeveralNumbers) && isEven(rows, SPACES)) return SPACES;
  const areDoubled = rows.some((line) => /\t\t[^\t]/.test(line));
  return areDoubled && !isEven(rows, TABS) && isEven(rows, TAB_RUNS) ? TAB_RUNS : TABS;
}

/** In `1,5 2,5` the commas may mark decimals. Only a header can tell. */
function amongCommas(file: string, lines: string[]): Dialect {
  const rows = lines.filter((line) => /\d,\d/.test(line));
  if (fitsHeader(lines, COMMAS) || merit(rows, SPACES) <= merit(rows, COMMAS)) return COMMAS;
  if (rows.some((line) => /\s,|\d,\s/.test(line))) return COMMAS;
  if (fitsHeader(lines, SPACES)) return SPACES;
  if (!isEven(rows, SPACES)) return COMMAS;
  throw new InputError(
    `In ${file}, either commas or spaces could separate the cells of ${quote(rows[0])}. Say ` +
      'which with --delimiter , or --delimiter space.',
  );
}

/** Chooses what leaves the most numbers whole. Papa counts cells, so decimal commas mislead it. */
export async function findDialect(source: TextSource): Promise<Dialect> {
  const lines = await firstLines(source);
  // No number holds a tab, so it stands in for the delimiter of a single column.
  if (2 * lines.filter(isList).length >= lines.length) return TABS;
  const [best] = DELIMITERS.map((dialect) => ({
    dialect,
    merit: merit(lines, dialect),
    fits: Number(fitsHeader(lines, dialect)),
  }))
    .filter((one) => one.merit > 0)
    .sort((a, b) => b.fits - a.fits || b.merit - a.merit);
  if (best?.dialect === TABS) return amongTabs(lines);
  if (best?.dialect === COMMAS) return amongCommas(source.name, lines);
  if (best) return best.dialect;
  return merit(lines, SPACES) > lengthInNumbers(lines) ? SPACES : TABS;
}
