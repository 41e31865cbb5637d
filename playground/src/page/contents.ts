import { LONGEST_LINE } from '../../../src/formats/text/cells.js';
import { ENCODING_BYTES, encodingOf } from '../../../src/formats/text/encoding.js';
import { type LineOptions, type TextSource, wholeLines } from '../../../src/formats/text/lines.js';
import type { Bytes } from '../../../src/formats/typed/table.js';

/** Between two pieces of a text, the page can draw and take input. */
const PIECE_BYTES = 2 ** 18;
const GZIP = '31,139';

export interface TextOptions extends Partial<LineOptions> {
  readonly encoding?: string;
}

export interface Text extends TextSource {
  readonly encoding: string;
  /** Whether a reading has met bytes that the encoding does not have. */
  readonly isGarbled: boolean;
  /** Whether the encoding is only what is assumed of any text that is not Unicode. */
  readonly isGuessed: boolean;
}

/** Why a text that has been read may have wrong letters, as a sentence that still lacks its remedy. */
export function doubtAbout({ name, encoding, isGarbled, isGuessed }: Text): string | undefined {
  if (isGuessed)
    return `${name} is not UTF-8, and is read as ${encoding}. If its letters look wrong,`;
  return isGarbled ? `${name} has characters that are not ${encoding}. To keep them,` : undefined;
}

/** A file, gzipped or not, in the forms that the shared reader takes. */
export class Contents implements Bytes {
  constructor(
    readonly name: string,
    private readonly blob: Blob,
  ) {}

  static async of(file: File): Promise<Contents> {
    if (file.type.startsWith('image/')) {
      throw new Error(`${file.name} is a picture. Open it on the Picture tab.`);
    }
    const contents = new Contents(file.name, file);
    if ((await contents.part(0, 2)).join() !== GZIP) return contents;
    const unzipped = new Response(file.stream().pipeThrough(new DecompressionStream('gzip')));
    const blob = await unzipped.blob().catch(() => {
      throw new Error(`${file.name} is a damaged gzip file.`);
    });
    return new Contents(file.name, blob);
  }

  get size(): number {
    return this.blob.size;
  }

  async part(position: number, length: number): Promise<Uint8Array> {
    return new Uint8Array(await this.blob.slice(position, position + length).arrayBuffer());
  }

  async readInto(target: Uint8Array, position: number): Promise<void> {
    target.set(await this.part(position, target.length));
  }

  async text(options: TextOptions = {}): Promise<Text> {
    const { name } = this;
    const start = await this.part(0, ENCODING_BYTES);
    const { encoding = encodingOf(start), skip } = options;
    if (new TextDecoder(encoding).decode(start).includes('\0')) {
      throw new Error(`${name} is not text. Save a workbook as CSV, and a document as plain text.`);
    }
    // A text with no line feed at all has only returns to end its lines.
    const keepsReturns = options.keepsReturns && start.includes('\n'.charCodeAt(0));
    const lineOptions = { longestLine: LONGEST_LINE, skip, keepsReturns };
    const text = {
      name,
      encoding,
      isGarbled: false,
      isGuessed: !options.encoding && !encoding.startsWith('UTF'),
      blocks: () => wholeLines(name, this.pieces(text), lineOptions),
    };
    return text;
  }

  private async *pieces(text: { encoding: string; isGarbled: boolean }): AsyncGenerator<string> {
    const decoder = new TextDecoder(text.encoding);
    for (let at = 0; at < this.size; at += PIECE_BYTES) {
      const stream = at + PIECE_BYTES < this.size;
      const piece = decoder.decode(await this.part(at, PIECE_BYTES), { stream });
      text.isGarbled ||= piece.includes('\ufffd');
      yield piece;
    }
  }
}
