import { InputError } from '../../core/errors.js';

/** A text that can be read again and again. */
export interface TextSource {
  readonly name: string;
  /** Yields whole lines, many at a time. Each ends in a line feed. */
  blocks(): AsyncIterable<string>;
}

export interface LineOptions {
  /** How many characters a line may have. */
  readonly longestLine: number;
  /** How many lines at the top to read as blank. */
  readonly skip?: number;
  /** Whether a carriage return stays in its line if no line feed follows. By default it ends it. */
  readonly keepsReturns?: boolean;
}

/** Each conversion of a file for Windows puts one more return before its line feeds. */
const LINE_END = /\r{1,3}\n/g;

export function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

/** Where the last line that is surely whole ends. A line feed may yet follow the last returns. */
function endOfLines(piece: string, keepsReturns: boolean): number {
  if (keepsReturns || piece.includes('\n')) return 1 + piece.lastIndexOf('\n');
  return 1 + piece.replace(/\r{1,3}$/, '').lastIndexOf('\r');
}

/** Joins the pieces of a text into the blocks of a `TextSource`. */
export async function* wholeLines(
  name: string,
  pieces: AsyncIterable<string> | Iterable<string>,
  { longestLine, skip = 0, keepsReturns = false }: LineOptions,
): AsyncGenerator<string> {
  let lines = 0;
  const blockOf = (text: string): string => {
    let block = text.includes('\r') ? text.replace(LINE_END, '\n') : text;
    if (!keepsReturns) block = block.replaceAll('\r', '\n');
    if (lines >= skip) lines += countLines(block);
    else block = block.replace(/[^\n]*\n/g, (line) => (++lines > skip ? line : '\n'));
    return block;
  };
  let rest = '';
  for await (const piece of pieces) {
    const end = endOfLines(piece, keepsReturns);
    if (end > 0) yield blockOf(rest + piece.slice(0, end));
    rest = end > 0 ? piece.slice(end) : rest + piece;
    if (rest.length > longestLine) {
      throw new InputError(
        `${name}, line ${lines + 1} has more than ${longestLine} characters. ` +
          'Check that the file has its line ends.',
      );
    }
  }
  if (rest) yield blockOf(`${rest}\n`);
}
