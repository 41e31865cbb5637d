// One small table, in the forms in which people save it.
import { gzipSync } from 'node:zlib';
import { csvOf } from './command.js';

export const COLUMNS = ['Länge', 'mass'];
export const VALUES = [
  [5.25, 1200.5],
  [-0.75, 980],
  [6, 13400.25],
  [7.125, 1250000],
];

const NAMES = ['Zoë', 'Ann Lee', 'Bob', 'Cy'];
const HEADER = ['name', ...COLUMNS];

const body = (write = String) => VALUES.map((row, at) => [NAMES[at], ...row.map(write)]);
const table = (write?) => [HEADER, ...body(write)];
const inLocale = (locale) => (value) => value.toLocaleString(locale);
const withComma = (value) => String(value).replace('.', ',');
const quoted = (rows) => rows.map((row) => row.map((cell) => `"${cell}"`));

export const CLEAN = csvOf(table());

/** Each is the file, and what the summary says was left out besides the names. */
export const FORMS = {
  commas: [CLEAN],
  tabs: [csvOf(table(), '\t')],
  bars: [csvOf(table(), '|')],
  'aligned columns': [csvOf(table(), '   ').replace('Ann Lee', 'Ann')],
  semicolons: [csvOf(table(), ';')],
  'semicolons and decimal commas': [csvOf(table(withComma), ';')],
  'tabs and decimal commas': [csvOf(table(withComma), '\t')],
  'quoted decimal commas': [csvOf(quoted(table(withComma)))],
  'commas for thousands': [csvOf(quoted(table(inLocale('en-US'))))],
  'points for thousands': [csvOf(table(inLocale('de-DE')), ';')],
  'narrow spaces for thousands': [csvOf(table(inLocale('fr-FR')), ';')],
  'apostrophes for thousands': [csvOf(table(inLocale('de-CH')), ';')],
  'Indian groups': [csvOf(table(inLocale('en-IN')), '\t')],
  exponents: [csvOf(table((value) => value.toExponential().toUpperCase()))],
  'currency, and brackets for minus': [csvOf(table((x) => (x < 0 ? `($${-x})` : `$${x}`)))],
  percentages: [csvOf(table((value) => `${100 * value}%`))],
  'a byte-order mark': [`\ufeff${CLEAN}`],
  'UTF-16': [Buffer.from(`\ufeff${csvOf(table(), '\t')}`, 'utf16le')],
  'Windows-1252': [Buffer.from(CLEAN, 'latin1')],
  'decomposed accents': [CLEAN.normalize('NFD')],
  gzip: [gzipSync(CLEAN)],
  CRLF: [CLEAN.replaceAll('\n', '\r\n')],
  CR: [CLEAN.replaceAll('\n', '\r')],
  'mixed line ends': [CLEAN.replace('\n', '\r\n')],
  'no last line end': [CLEAN.trimEnd()],
  'quotes round everything': [csvOf(quoted(table()))],
  'a quoted comma, quote and line end': [CLEAN.replace('Ann Lee', '"Lee, ""A.""\nJr."')],
  'stray spaces': [csvOf(table().map((row) => row.map((cell) => ` ${cell}\u00a0 `)))],
  'spaces before quotes': [csvOf(quoted(table()), ', ')],
  'spaces round quoted delimiters': [
    csvOf(quoted(table(inLocale('en-US'))), ' , ').replace('"Ann Lee"', ' """A."", Lee, "'),
  ],
  'an accounting format': [csvOf(table((x) => (x < 0 ? ` $(${-x})` : ` $${x} `)))],
  'kroner after the amounts': [
    csvOf(
      table((x) => `${withComma(x)} kr`),
      ';',
    ),
  ],
  'empty rows': [`\n${CLEAN.replaceAll('\n', '\n\n,,\n  \n')}`],
  'a comma after each row': [CLEAN.replaceAll('\n', ',\n')],
  'a title': [`Survey of 2024\n\n${CLEAN}`, '1 line above line 3'],
  'a title with a comma': [`Survey, 2024\n${CLEAN}`, '1 line above line 2'],
  "a spreadsheet's title": [
    `Survey;;\nRows;4;\n;;\n${csvOf(table(withComma), ';')}`,
    '2 lines above line 4',
  ],
  'a row of units': [csvOf([HEADER, ['', 'cm', 'kg'], ...body()]), 'line 2 (units)'],
  'a row of totals': [`${CLEAN}Total,1,2\n`, 'line 6 ("Total 1 2")'],
  'totals and averages': [
    `${CLEAN}Total (all),1,2\nMean,3,4\n`,
    'line 6 ("Total (all) 1 2")',
    'line 7 ("Mean 3 4")',
  ],
  'a footnote with a comma': [`${CLEAN}Source: us,2024\n`, 'line 6 ("Source: us 2024")'],
  "R's row names": [
    csvOf(quoted(table().map((row, at) => (at === 0 ? row : [at, ...row]))), ' '),
    'column1 (row numbers)',
  ],
  'row numbers that pandas has read back': [
    csvOf(table().map((row, at) => [at === 0 ? 'Unnamed: 0' : at - 1, ...row])),
    'Unnamed: 0 (row numbers)',
  ],
  'the columns of an earlier --out': [
    csvOf(table().map((row, at) => [...row, at === 0 ? 'cluster,probability' : '0,1'])),
    'cluster (from --out)',
    'probability (from --out)',
  ],
  'a footnote': [`${CLEAN}\nSource: our own\n`, 'line 7 ("Source: our own")'],
  "pandas's row numbers": [
    csvOf(table().map((row, at) => [at === 0 ? '' : at - 1, ...row])),
    'column1 (row numbers)',
  ],
};

export const HEADERLESS = csvOf(body());
