// Weka's attribute-relation file format: declarations of the columns, and then a row on each line.
import { count, InputError } from '../../core/errors.js';
import { quote } from '../wording.js';
import type { Batch, Field, Lines, TypedTable } from './table.js';

const QUOTED = String.raw`'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`;
/** A value, a brace, a comment or a quote that is not closed. Commas and spaces only separate. */
const TOKEN = new RegExp(String.raw`${QUOTED}|[^\s,{}%'"][^\s,{}%]*|%.*|[{}'"]`, 'g');
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const BATCH_CELLS = 2 ** 16;

interface Attribute extends Field {
  /** What a sparse row means by leaving it out: 0, or the first of its nominal values. */
  readonly zero: unknown;
}

const WEIGHT: Attribute = { name: 'weight', kind: 'number', zero: 1 };

interface Line {
  readonly number: number;
  readonly tokens: string[];
}

function unquoted(token: string): string {
  if (!/^['"]/.test(token)) return token;
  return token.slice(1, -1).replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

/** The lines that are neither blank nor comments, many at a time. */
async function* linesOf(text: Lines): AsyncGenerator<Line[]> {
  let number = 0;
  for await (const block of text.blocks()) {
    const lines = block
      .slice(0, -1)
      .split('\n')
      .map((line) => {
        const tokens: string[] = line.match(TOKEN) ?? [];
        if (tokens.at(-1)?.startsWith('%')) tokens.pop();
        return { number: ++number, tokens };
      });
    yield lines.filter(({ tokens }) => tokens.length > 0);
  }
}

function attributeOf([keyword, given = '', type = '', first = '']: string[]): Attribute {
  if (!/^@attribute$/i.test(keyword)) {
    throw new Error(`starts with ${quote(keyword)}, where @attribute or @data belongs.`);
  }
  const name = unquoted(given);
  // Older files give a range after the type.
  if (/^(numeric|real|integer)\b/i.test(type)) return { name, kind: 'number', zero: 0 };
  if (type === '{') return { name, kind: 'text', note: 'nominal', zero: unquoted(first) };
  if (/^string$/i.test(type)) return { name, kind: 'text', zero: '' };
  if (/^date$/i.test(type)) return { name, kind: 'text', note: 'times', zero: '' };
  throw new Error(`has the type ${quote(type)}. It must be numeric, string, date or {a, b}.`);
}

function cellOf(token: string, { kind }: Attribute): unknown {
  if (token === '?') return null;
  if (token === "'" || token === '"') throw new Error('has a quote that is not closed.');
  const text = unquoted(token);
  return kind === 'number' && text.trim() && !Number.isNaN(Number(text)) ? Number(text) : text;
}

/** A sparse row, such as `{1 2.5, 4 red}`, has the index of each cell before it. */
function sparseRow(tokens: string[], attributes: Attribute[]): unknown[] {
  if (tokens.at(-1) !== '}' || tokens.length % 2 > 0) {
    throw new Error('must be pairs of an index and a value, in braces.');
  }
  const row = attributes.map(({ zero }) => zero);
  for (let at = 1; at < tokens.length - 1; at += 2) {
    const d = /^\d+$/.test(tokens[at]) ? Number(tokens[at]) : Infinity;
    if (d >= row.length)
      throw new Error(`has the index ${quote(tokens[at])}, but the last is ${row.length - 1}.`);
    row[d] = cellOf(tokens[at + 1], attributes[d]);
  }
  return row;
}

function rowOf(tokens: string[], attributes: Attribute[]): unknown[] {
  if (tokens[0] === '{') return sparseRow(tokens, attributes);
  if (tokens.length === attributes.length)
    return tokens.map((token, d) => cellOf(token, attributes[d]));
  throw new Error(
    `has ${count(tokens.length, 'value')} for ${count(attributes.length, 'attribute')}. Write ? ` +
      'for a missing value, and put quotes round one with spaces.',
  );
}

/** A row may end in its weight, such as `{2}`. */
function hasWeight(tokens: string[]): boolean {
  return tokens.length > 3 && tokens.at(-3) === '{' && tokens.at(-1) === '}';
}

function atLine<Result>(text: Lines, { number }: Line, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw new InputError(`${text.name}, line ${number} ${(error as Error).message}`);
  }
}

export async function openArff(text: Lines): Promise<TypedTable> {
  const attributes: Attribute[] = [];
  let [dataLine, rows, isWeighted] = [0, 0, false];
  for await (const lines of linesOf(text)) {
    for (const line of lines) {
      const { number, tokens } = line;
      if (dataLine > 0) [rows, isWeighted] = [rows + 1, isWeighted || hasWeight(tokens)];
      else if (/^@data$/i.test(tokens[0])) dataLine = number;
      else if (!/^@relation$/i.test(tokens[0]))
        attributes.push(atLine(text, line, () => attributeOf(tokens)));
    }
  }
  if (dataLine === 0) throw new InputError(`${text.name} has no @data line. Is it cut short?`);

  const weighted = (tokens: string[]): unknown[] =>
    hasWeight(tokens)
      ? [...rowOf(tokens.slice(0, -3), attributes), cellOf(tokens[tokens.length - 2], WEIGHT)]
      : [...rowOf(tokens, attributes), 1];
  const step = Math.ceil(BATCH_CELLS / attributes.length);
  return {
    fields: isWeighted ? [...attributes, WEIGHT] : attributes,
    weights: isWeighted ? attributes.length : undefined,
    rows,
    async *batches(): AsyncGenerator<Batch> {
      for await (const all of linesOf(text)) {
        const waiting = all.filter(({ number }) => number > dataLine);
        while (waiting.length > 0) {
          const lines = waiting.splice(0, step);
          const cells = lines.map((line) => atLine(text, line, () => weighted(line.tokens)));
          yield {
            length: lines.length,
            cell: (row, d) => cells[row][d],
            lines: lines.map(({ number }) => number),
          };
        }
      }
    },
  };
}
