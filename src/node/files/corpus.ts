import { count } from '../../core/errors.js';
import { type GoldLinks, InputError, type Link, type SentencePair } from '../../index.js';
import { quote, type Text } from './text.js';

/** As in fast_align, a no-break space is part of its token. */
function tokensOf(side = ''): string[] {
  return side.match(/[^ \t]+/g) ?? [];
}

/** Splits a line at a ` ||| ` between spaces if it has one, since a token may hold bars too. */
function sidesOf(line: string): string[] {
  const spaced = line.split(/(?<=^|[ \t])\|\|\|(?=$|[ \t])/);
  if (spaced.length > 1) return spaced;
  if (line.includes('|||')) return line.split('|||');
  const sides = line.split(/\t+/);
  return sides.length > 2 ? line.trim().split(/\t+/) : sides;
}

/** A parallel corpus. It keeps its lines, which take far less memory than their tokens. */
export class CorpusFile {
  private constructor(
    readonly name: string,
    private readonly lines: string[],
  ) {}

  static async read(text: Text): Promise<CorpusFile> {
    const { name } = text.input;
    const lines = await text.lines();
    lines.forEach((line, index) => {
      const sides = sidesOf(line).length;
      if (sides === 2 || !line.trim()) return;
      throw new InputError(
        `${name}, line ${index + 1} has ${sides < 2 ? 'no' : 'more than one'} separator: ` +
          `${quote(line)}. Write each pair as "source ||| target", or with one tab between them.`,
      );
    });
    return new CorpusFile(name, lines);
  }

  get length(): number {
    return this.lines.length;
  }

  pair(index: number): SentencePair {
    const [source, target] = sidesOf(this.lines[index].normalize());
    return [tokensOf(source), tokensOf(target)];
  }

  *pairs(first = 0, end = this.length): Generator<SentencePair> {
    for (let index = first; index < Math.min(end, this.length); index++) yield this.pair(index);
  }
}

/** The true links of a corpus's first pairs: `i-j` is sure, and `i?j` or `ipj` is possible. */
export async function readGold(text: Text, corpus: CorpusFile): Promise<GoldLinks[]> {
  const { name } = text.input;
  const lines = await text.lines();
  // Blank lines at the end are dropped, and not read as pairs without links.
  lines.length = 1 + lines.findLastIndex((line) => line.trim());
  if (lines.length === 0) throw new InputError(`${name} has no links.`);
  if (lines.length > corpus.length) {
    throw new InputError(
      `${name} has ${count(lines.length, 'line')}, but ${corpus.name} has only ` +
        `${corpus.length}. Its lines must be those of the corpus's first pairs.`,
    );
  }
  return lines.map((line, index) => {
    const [source, target] = corpus.pair(index);
    const links = { sure: [] as Link[], possible: [] as Link[] };
    for (const token of line.match(/\S+/g) ?? []) {
      const [, i, kind, j] = /^(\d+)([-?p])(\d+)$/i.exec(token) ?? [];
      const place = `${name}, line ${index + 1}: ${quote(token)}`;
      if (!kind) throw new InputError(`${place} is not a link. Write i-j, or i?j if it is unsure.`);
      if (Number(i) >= source.length || Number(j) >= target.length) {
        throw new InputError(
          `${place} is outside its pair, of ${source.length} and ${target.length} tokens. ` +
            'Links count from 0, source first, and each line belongs to that line of the corpus.',
        );
      }
      links[kind === '-' ? 'sure' : 'possible'].push([Number(i), Number(j)]);
    }
    return links;
  });
}
