export type DecimalMark = '.' | ',';

const MISSING = /^(|na|n\/a|n\.[ad]\.?|#n\/a|#null!|<na>|[-+]?nan|null|none|\\n|[-–—.*]+|[?…])$/i;
/** Eurostat's colon may carry flags. The US Census and British statistics put letters in brackets. */
const WITHHELD = /^(:( ?[a-z]{1,3})?|\((NA|[DSX])\)|\[[cxz]\])$/;
/** As in `12.5 p`, `12.5*`, `12.5 (a)`, `12.5[1]`, `12.5¹` or `<0.5`. */
const FOOTNOTE =
  /^[<>≤≥~*†‡]\s?|\s?([a-z]{1,3}|[A-Z]|[*†‡§#¹²³⁰-⁹ᵃ-ᶻ]{1,3}|\(\w{1,3}\)|\[\w{1,3}\]|\d\/)$/;
const SIGN = String.raw`[A-Z]{0,2}\p{Sc}`;
/** These need a space beside them, or IDs such as CHF01 would be numbers. */
const CODE = String.raw`(?:kr\.?|zł|Kč|Ft|CHF|EUR|GBP|USD)`;
const CURRENCY = new RegExp(
  String.raw`^([-+(]?)(?:${SIGN}|${CODE}\s)\s*|\s{0,3}(?:${SIGN}|\s${CODE})(?=\)?$)`,
  'u',
);

/** Longer text is no number, and would be slow to take apart. */
const LONGEST_NUMBER = 1000;

/** Digits in threes, or as India groups them, with one kind of separator. */
function notation(mark: DecimalMark, other: DecimalMark): RegExp {
  const grouped = String.raw`[1-9]\d{0,2}([${other}\s'’_])(?:\d{2,3}\1)*\d{3}`;
  const digits = String.raw`(?:\d+|${grouped})(?:[${mark}]\d*)?|[${mark}]\d+`;
  return new RegExp(String.raw`^[-+]?(?:${digits})(?:e[-+]?\d+)?$`, 'i');
}

const NOTATIONS = { '.': notation('.', ','), ',': notation(',', '.') };
const SEPARATORS = { '.': /[,\s'’_]/g, ',': /[.\s'’_]/g };

/** Without stray spaces, or quotes that the CSV parser took for text. */
export function clean(cell = ''): string {
  const text = cell.trim();
  const isQuoted = text.length > 1 && text.startsWith('"') && text.endsWith('"');
  return isQuoted ? text.slice(1, -1).trim() : text;
}

export function isMissing(cell?: string): boolean {
  const text = clean(cell);
  return MISSING.test(text) || WITHHELD.test(text);
}

function readDressed(cell: string, mark: DecimalMark): number {
  const text = clean(cell);
  if (text.length > LONGEST_NUMBER) return Number.NaN;
  const dressed = text.replaceAll('−', '-');
  const amount = dressed.replace(/^(.+)-$/, '-$1').replace(CURRENCY, '$1');
  // A spreadsheet's accounting format writes zero as a dash beside the currency sign.
  if (amount === '-' && dressed !== '-') return 0;
  const signed = amount.replace(/^\((.+)\)$/, '-$1');
  const bare = signed.replace(/\s?%$/, '');
  if (!NOTATIONS[mark].test(bare)) return Number.NaN;
  const value = Number(bare.replace(SEPARATORS[mark], '').replace(',', '.'));
  // To 15 digits, so that 7.1% is the very number 0.071.
  return signed.endsWith('%') ? Number((value / 100).toPrecision(15)) : value;
}

/** V8 has many kinds of string, and would look `text.charCodeAt` up anew for each letter. */
function codeAt(text: string, at: number): number {
  return String.prototype.charCodeAt.call(text, at);
}

const [ZERO, MINUS, POINT, COMMA] = ['0', '-', '.', ','].map((letter) => codeAt(letter, 0));
/** A whole number of this many digits is exact in a float64, and so is each of these powers. */
const EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

/**
 * Reads a short decimal such as -12.5, or gives NaN. Most cells are such, and this is
 * faster than `Number`. It gives the same bits, since only its one division rounds.
 */
export function readShort(cell: string, mark?: DecimalMark): number {
  const { length } = cell;
  if (length > EXACT_DIGITS + 2) return Number.NaN;
  const markCode = mark === '.' ? POINT : mark === ',' ? COMMA : undefined;
  const start = codeAt(cell, 0) === MINUS ? 1 : 0;
  let whole = 0;
  let markAt = -1;
  for (let at = start; at < length; at++) {
    const code = codeAt(cell, at);
    if (code >= ZERO && code <= ZERO + 9) whole = 10 * whole + (code - ZERO);
    else if (markAt < 0 && code === markCode) markAt = at;
    else return Number.NaN;
  }
  const digits = length - start - (markAt < 0 ? 0 : 1);
  if (digits === 0 || digits > EXACT_DIGITS) return Number.NaN;
  const value = markAt < 0 ? whole : whole / POWERS_OF_TEN[length - 1 - markAt];
  return start > 0 ? -value : value;
}

/** A cell's number, or NaN. It may have thousands separators, a currency sign or a percent sign. */
export function readNumber(cell: string, mark: DecimalMark): number {
  const plain = mark === '.' ? +cell : cell.includes('.') ? Number.NaN : +cell.replace(',', '.');
  // JavaScript also takes blanks, Infinity, and whole numbers such as 0x1f and 0b1.
  const isDecimal = Number.isInteger(plain) ? /^-?[\d.,]+$/.test(cell) : Number.isFinite(plain);
  return isDecimal ? plain : readDressed(cell, mark);
}

export function isNumber(cell = ''): boolean {
  return !Number.isNaN(readNumber(cell, '.')) || !Number.isNaN(readNumber(cell, ','));
}

/** Whether a cell would be a number, but for a mark such as a footnote's. */
export function isFootnoted(cell: string): boolean {
  return (
    cell.length < LONGEST_NUMBER && !isNumber(cell) && isNumber(clean(cell).replace(FOOTNOTE, ''))
  );
}

/** The mark that most of the cells need, if any of them needs one. */
export function markOf(cells: readonly string[]): DecimalMark | undefined {
  let lead = 0;
  let first: DecimalMark | undefined;
  for (const cell of cells) {
    if (!cell.includes('.') && !cell.includes(',')) continue;
    const needsPoint = Number.isNaN(readNumber(cell, ','));
    if (needsPoint === Number.isNaN(readNumber(cell, '.'))) continue;
    first ??= needsPoint ? '.' : ',';
    lead += needsPoint ? 1 : -1;
  }
  if (lead === 0) return first;
  return lead > 0 ? '.' : ',';
}
