import { constants } from 'node:buffer';
import iconv from 'iconv-lite';
import { ENCODING_BYTES, encodingOf } from '../../formats/text/encoding.js';
import { type LineOptions, type TextSource, wholeLines } from '../../formats/text/lines.js';
import { InputError } from '../../index.js';
import type { Input } from './input.js';
import { warn } from './terminal.js';

/** One string must hold a line together with the rest of its block. */
const LONGEST_LINE = constants.MAX_STRING_LENGTH - ENCODING_BYTES;

export interface TextOptions extends Partial<LineOptions> {
  readonly encoding?: string;
}

/** An input as text, with every line ending in a line feed. */
export class Text implements TextSource {
  readonly name: string;
  private warned = false;

  private constructor(
    readonly input: Input,
    readonly encoding: string,
    private readonly options: LineOptions,
  ) {
    this.name = input.name;
  }

  static async of(input: Input, options: TextOptions = {}): Promise<Text> {
    const start = await input.head(ENCODING_BYTES);
    const { encoding = encodingOf(start), skip, longestLine = LONGEST_LINE } = options;
    if (!iconv.encodingExists(encoding)) {
      throw new InputError(
        `--encoding ${String(encoding)} is unknown. Try utf-8, windows-1251 or shift_jis.`,
      );
    }
    const [firstLine] = iconv.decode(start, encoding).split('\n', 1);
    if (firstLine.includes('\0')) {
      throw new InputError(
        `${input.name} is not text. Save a workbook as CSV, and a picture as PNG or JPEG. For ` +
          'UTF-16 without a byte-order mark, give --encoding utf-16le.',
      );
    }
    if (!options.encoding && encoding !== 'UTF-8') {
      warn(
        `${input.name} is not UTF-8, and is read as ${encoding}. If its letters come out wrong, ` +
          'name another with --encoding.',
      );
    }
    // A text with no line feed at all has only returns to end its lines.
    const keepsReturns = options.keepsReturns && start.includes('\n');
    return new Text(input, encoding, { longestLine, skip, keepsReturns });
  }

  blocks(): AsyncGenerator<string> {
    return wholeLines(this.name, this.decoded(), this.options);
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
    for await (const bytes of this.input.bytes()) yield this.checked(decoder.write(bytes));
    yield this.checked(decoder.end() ?? '');
  }

  private checked(piece: string): string {
    if (!this.warned && piece.includes('\ufffd')) {
      this.warned = true;
      warn(
        `${this.name} has characters that are not ${this.encoding}. ` +
          'Name its encoding, as in --encoding windows-1252.',
      );
    }
    return piece;
  }
}
