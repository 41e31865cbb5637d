import { constants } from 'node:buffer';
import iconv from 'iconv-lite';
import { InputError } from '../../index.js';
import type { Input } from './input.js';
import { warn } from './terminal.js';

/** Only these are detected, since a few accents are too little to choose among all encodings. */
const USUAL_ENCODINGS = 'ascii utf-8 utf-8-sig utf-16 utf-16le utf-32 windows-1252'.split(' ');
/** Text that starts as ASCII may go on as UTF-8. */
const KINDS_OF_UTF_8 = /^(ascii|utf-8-sig)$/i;
const SAMPLE_BYTES = 2 ** 17;
/** One string must hold a line together with the rest of its block. */
const LONGEST_LINE = constants.MAX_STRING_LENGTH - SAMPLE_BYTES;

export interface TextOptions {
  readonly encoding?: string;
  /** How many lines at the top to read as blank. */
  readonly skip?: number;
}

/** An input as text, with every line ending in a line feed. */
export class Text {
  private warned = false;

  private constructor(
    readonly input: Input,
    readonly encoding: string,
    private readonly skip: number,
    private readonly longestLine: number,
  ) {}

  static async of(
    input: Input,
    { encoding: given, skip = 0 }: TextOptions = {},
    longestLine = LONGEST_LINE,
  ): Promise<Text> {
    if (given && !iconv.encodingExists(given)) {
      throw new InputError(
        `--encoding ${String(given)} is unknown. Try utf-8, windows-1251 or shift_jis.`,
      );
    }
    const { detect } = await import('jschardet');
    const encoding =
      given ??
      detect(await input.head(SAMPLE_BYTES), { detectEncodings: USUAL_ENCODINGS }).encoding;
    if (encoding)
      return new Text(input, encoding.replace(KINDS_OF_UTF_8, 'utf-8'), skip, longestLine);
    throw new InputError(
      `${input.name} is not text. Save a workbook as CSV, and a picture as PNG or JPEG.`,
    );
  }

  /** Yields whole lines, many at a time. */
  async *blocks(): AsyncGenerator<string> {
    let line = 0;
    const unlessSkipped = (whole: string): string => (++line > this.skip ? whole : '\n');
    for await (const block of this.decoded()) {
      yield line < this.skip ? block.replace(/[^\n]*\n/g, unlessSkipped) : block;
    }
  }

  async lines(): Promise<string[]> {
    const blocks: string[][] = [];
    for await (const block of this.blocks()) blocks.push(block.slice(0, -1).split('\n'));
    return blocks.flat();
  }

  async json(): Promise<unknown> {
    return JSON.parse((await this.lines()).join('\n'));
  }

  private async *decoded(): AsyncGenerator<string> {
    const decoder = iconv.getDecoder(this.encoding);
    let rest = '';
    let line = 1;
    for await (const bytes of this.input.bytes()) {
      const text = decoder.write(bytes);
      // A last carriage return may be half of a line end.
      const end = 1 + Math.max(text.lastIndexOf('\n'), text.slice(0, -1).lastIndexOf('\r'));
      if (end > 0) {
        const block = this.tidy(rest + text.slice(0, end));
        line += countLines(block);
        yield block;
      }
      rest = end > 0 ? text.slice(end) : rest + text;
      if (rest.length > this.longestLine) {
        throw new InputError(
          `${this.input.name}, line ${line} has more than ${this.longestLine} characters. ` +
            'Check that the file has its line ends.',
        );
      }
    }
    rest += decoder.end() ?? '';
    if (rest) yield this.tidy(rest.endsWith('\r') ? rest : `${rest}\n`);
  }

  private tidy(lines: string): string {
    if (!this.warned && lines.includes('\ufffd')) {
      this.warned = true;
      warn(
        `${this.input.name} has characters that are not ${this.encoding}. ` +
          'Name its encoding, as in --encoding windows-1252.',
      );
    }
    return lines.includes('\r') ? lines.replace(/\r\n?/g, '\n') : lines;
  }
}

export function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

export { quote } from '../../formats/wording.js';
