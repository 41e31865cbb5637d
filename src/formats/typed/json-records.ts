// Cuts JSON into its records, which may stand in one list, or one after another as in JSON Lines.
import { InputError } from '../../core/errors.js';
import { quote } from '../wording.js';
import type { Lines } from './table.js';

export interface JsonRecord {
  readonly line: number;
  /** How many characters it takes. */
  readonly length: number;
  readonly isListed: boolean;
  readonly value: Record<string, unknown>;
}

const STRING = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"`;
const LIST_OF_RECORDS = /^\s*\[\s*([[{\]]|$)/;
const LONGEST_RECORD = 2 ** 26;
const BATCH_CHARACTERS = 2 ** 18;

/** Python writes NaN and Infinity, which JSON lacks. And `JSON.parse` would round a 64-bit ID. */
const UNUSUAL = String.raw`NaN|Infinity|(?<=[:,[\s])-?\d{16,}(?=\s*[,\]}])`;
const [HAS_UNUSUAL, STRING_OR_UNUSUAL] = [
  /NaN|Infinity|[:,[\s]-?\d{16}/,
  new RegExp(`${STRING}|${UNUSUAL}`, 'g'),
];
const BIGINT = '\0bigint';

function asJson(token: string): string {
  if (token.startsWith('"')) return token;
  if (token === 'NaN') return 'null';
  return token === 'Infinity' ? '1e999' : JSON.stringify({ [BIGINT]: token });
}

function parseRecord(text: string): JsonRecord['value'] {
  if (!HAS_UNUSUAL.test(text)) return JSON.parse(text);
  return JSON.parse(text.replace(STRING_OR_UNUSUAL, asJson), (_, value) =>
    value?.[BIGINT] ? BigInt(value[BIGINT]) : value,
  );
}

/** Follows the brackets of a text that comes in blocks of whole lines. */
class RecordScanner {
  private line = 1;
  private depth = 0;
  /** The depth between records, which is 1 inside a list of them. The first bracket decides. */
  private outside?: number;
  /** The record so far, and the line where it began. */
  private open?: { text: string; line: number };

  constructor(private readonly name: string) {}

  *scan(block: string): Generator<JsonRecord> {
    if (block.trim()) this.outside ??= LIST_OF_RECORDS.test(block) ? 1 : 0;
    let from = 0;
    for (const { 0: token, index } of block.matchAll(new RegExp(`${STRING}|[[\\]{}\\n]`, 'g'))) {
      if (!this.open) {
        this.checkBetween(block.slice(from, index), token);
        from = index + token.length;
      }
      if (token === '\n') this.line++;
      else if (token === '{' || token === '[') {
        if (this.depth++ !== this.outside) continue;
        this.open = { text: '', line: this.line };
        from = index;
      } else if (token.length === 1 && --this.depth === this.outside && this.open) {
        yield this.close(this.open.text + block.slice(from, index + 1), this.open.line);
        from = index + 1;
      }
    }
    if (!this.open) return;
    this.open.text += block.slice(from);
    if (this.open.text.length > LONGEST_RECORD) this.end();
  }

  end(): void {
    if (this.open)
      throw this.error(this.open.line, 'starts a record that does not end. Is it cut short?');
    if (this.depth > 0)
      throw this.error(this.line - 1, 'leaves its list open. Is the file cut short?');
  }

  private checkBetween(gap: string, token: string): void {
    const isExpected = '\n{['.includes(token) || (token === ']' && this.depth > 0);
    if (isExpected && /^[\s,]*$/.test(gap)) return;
    const stray = quote((gap + token).trim());
    throw this.error(this.line, `has ${stray} outside any record. Each row must be like {"x": 1}.`);
  }

  private close(text: string, line: number): JsonRecord {
    this.open = undefined;
    try {
      return { line, value: parseRecord(text), length: text.length, isListed: this.outside === 1 };
    } catch {
      throw this.error(line, `has a record that is not valid JSON: ${quote(text)}.`);
    }
  }

  private error(line: number, fault: string): InputError {
    return new InputError(`${this.name}, line ${line} ${fault}`);
  }
}

/** Yields the records, a few at a time even if the whole text is one line. */
export async function* readRecords(text: Lines): AsyncGenerator<JsonRecord[]> {
  const scanner = new RecordScanner(text.name);
  let [records, characters] = [[] as JsonRecord[], 0];
  for await (const block of text.blocks()) {
    for (const record of scanner.scan(block)) {
      records.push(record);
      characters += record.length;
      if (characters < BATCH_CHARACTERS) continue;
      yield records;
      [records, characters] = [[], 0];
    }
  }
  scanner.end();
  if (records.length > 0) yield records;
}
