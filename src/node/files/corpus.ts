import { count } from '../../core/errors.js';
import { partsOf, sidesOf, tokensOf } from '../../formats/pairs.js';
import { quote } from '../../formats/wording.js';
import { type GoldLinks, InputError, type Link, type SentencePair, tokenize } from '../../index.js';
import { warn } from './terminal.js';
import type { Text } from './text.js';

function wordsOf(side = ''): string[] {
  return tokenize(side.normalize()).map(({ token }) => token);
}

/** Says what is wrong with a line that is not blank, if anything is. */
function faultOf(line: string, columns?: readonly number[]): string | undefined {
  if (columns) {
    const [parts, needed] = [partsOf(line).length, 1 + Math.max(...columns)];
    if (parts >= needed) return undefined;
    return `has ${count(parts, 'column')}, but --columns needs ${needed}: ${quote(line)}.`;
  }
  const sides = sidesOf(line).length;
  if (sides === 2) return undefined;
  if (sides > 2) {
    return (
      `has more than one separator: ${quote(line)}. If the lines have more columns than the two ` +
      'sentences, choose those, as in --columns 1,2.'
    );
  }
  return (
    `has no separator: ${quote(line)}. Write each pair as "source ||| target", or with one tab ` +
    'between them. Or name a file for each language.'
  );
}

/** A stray carriage return is a space, unless it stands between two whole pairs. */
function pairsIn(line: string, columns?: readonly number[]): string | string[] {
  if (!line.includes('\r')) return line;
  const parts = line.split('\r').filter((part) => part.trim());
  const arePairs = parts.length > 1 && parts.every((part) => !faultOf(part, columns));
  return arePairs ? parts : line.replaceAll('\r', ' ');
}

/** A parallel corpus. It keeps its lines, which take far less memory than their tokens. */
export class CorpusFile {
  private constructor(
    readonly name: string,
    readonly length: number,
    private readonly sentencesAt: (index: number) => string[],
    private readonly cut = tokensOf,
  ) {}

  /** Reads a pair from each line. `columns` are the source's and the target's, from 0. */
  static async read(text: Text, columns?: readonly number[]): Promise<CorpusFile> {
    const { name } = text.input;
    const lines = (await text.lines()).flatMap((line) => pairsIn(line, columns));
    lines.forEach((line, index) => {
      const fault = line.trim() && faultOf(line, columns);
      if (fault) throw new InputError(`${name}, line ${index + 1} ${fault}`);
    });
    return new CorpusFile(name, lines.length, (index) => {
      if (!columns) return sidesOf(lines[index]);
      const parts = partsOf(lines[index]);
      return columns.map((column) => parts[column]);
    });
  }

  /** Reads a file for each language, whose lines translate each other. */
  static async readParallel(source: Text, target: Text): Promise<CorpusFile> {
    const [sources, targets] = [await source.lines(), await target.lines()];
    const [shorter, longer] = [sources, targets].sort((a, b) => a.length - b.length);
    // An editor may leave blank lines at the end of one file.
    if (longer.slice(shorter.length).some((line) => line.trim())) {
      throw new InputError(
        `${source.input.name} has ${count(sources.length, 'line')}, but ${target.input.name} has ` +
          `${targets.length}. Each line of one must translate the same line of the other.`,
      );
    }
    const sentencesAt = (index: number): string[] => [sources[index], targets[index]];
    return new CorpusFile(source.input.name, shorter.length, sentencesAt);
  }

  /** The same corpus as raw text, whose words and punctuation need no spaces between them. */
  tokenized(): CorpusFile {
    return new CorpusFile(this.name, this.length, this.sentencesAt, wordsOf);
  }

  /** A line of `source ||| target` tokens for each pair. */
  *lines(): Generator<string> {
    for (const pair of this.pairs()) yield `${pair.map((side) => side.join(' ')).join(' ||| ')}\n`;
  }

  pair(index: number): SentencePair {
    const [source, target] = this.sentencesAt(index);
    return [this.cut(source), this.cut(target)];
  }

  *pairs(first = 0, end = this.length): Generator<SentencePair> {
    for (let index = first; index < Math.min(end, this.length); index++) yield this.pair(index);
  }
}

/** Each line is a source, a target and perhaps a weight. Spaces part them if nothing else does. */
export async function readDictionary(text: Text, isRaw?: boolean): Promise<(string | number)[][]> {
  const lines = await text.lines();
  return lines.flatMap((line, index) => {
    if (!line.trim()) return [];
    const parts = partsOf(line.trim());
    const [source, target, weight = '1', ...rest] = parts.length > 1 ? parts : tokensOf(line);
    const sides = [source, target].map((side) => (isRaw ? wordsOf : tokensOf)(side).join(' '));
    const isWeight = Number(weight) >= 0 && Number(weight) <= 1e12;
    if (sides.every(Boolean) && isWeight && rest.length === 0) return [[...sides, Number(weight)]];
    throw new InputError(
      `${text.input.name}, line ${index + 1} is no entry: ${quote(line)}. Write a source, a ` +
        'target and, if you like, a weight from 0 to 1e12, with tabs between them.',
    );
  });
}

/**
 * The true links of a corpus's first pairs: `i-j` is sure, and `i?j` or `ipj` is possible. The file
 * counts tokens from `from`, and the result from 0.
 */
export async function readGold(text: Text, corpus: CorpusFile, from = 0): Promise<GoldLinks[]> {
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
  const otherwise = `If the links count from ${1 - from}, give --gold-from ${1 - from}.`;
  const gold = lines.map((line, index) => {
    const [source, target] = corpus.pair(index);
    const links = { sure: [] as Link[], possible: [] as Link[] };
    for (const token of line.match(/\S+/g) ?? []) {
      const [, left, kind, right] = /^(\d+)([-?p])(\d+)$/i.exec(token) ?? [];
      const place = `${name}, line ${index + 1}: ${quote(token)}`;
      if (!kind) throw new InputError(`${place} is not a link. Write i-j, or i?j if it is unsure.`);
      const [i, j] = [Number(left) - from, Number(right) - from];
      if (!(i in source && j in target)) {
        throw new InputError(
          `${place} is outside its pair, of ${source.length} and ${target.length} tokens. ` +
            `${otherwise} The source comes first, and each line belongs to that line of the corpus.`,
        );
      }
      links[kind === '-' ? 'sure' : 'possible'].push([i, j]);
    }
    return links;
  });
  // Links from 1 stay inside their pairs if they leave out the full stops.
  const all = gold.flatMap(({ sure, possible }) => [...sure, ...possible]);
  if (from === 0 && !all.some((link) => link.includes(0))) {
    warn(`${name} links no first word. ${otherwise}`);
  }
  return gold;
}
