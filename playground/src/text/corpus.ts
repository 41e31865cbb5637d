import { partsOf, sidesOf } from '../../../src/formats/pairs.js';
import { quote } from '../../../src/formats/wording.js';
import { Contents, doubtAbout } from '../page/contents.js';
import { counted, figure, listOf } from '../page/format.js';

export interface Pair {
  /** Counted from 1, with the blank ones. */
  readonly line: number;
  /** The source and the target. Until those are chosen, a file's line may have more. */
  readonly sides: readonly string[];
}

export interface Corpus {
  readonly pairs: readonly Pair[];
  /** How its files were read, if it has any. */
  readonly remark?: string;
  readonly warnings?: readonly string[];
}

/** One or two files, of whose columns the user chooses two. */
export interface Columns extends Corpus {
  readonly titles: readonly string[];
}

/** Reads fast_align's format, or a tab between the sides, as a spreadsheet pastes them. */
export function readPairs(lines: readonly string[], file?: string): Pair[] {
  return lines.flatMap((text, i): Pair[] => {
    if (!text.trim()) return [];
    const [source, target, ...rest] = sidesOf(text.normalize());
    if (target !== undefined && rest.length === 0)
      return [{ line: i + 1, sides: [source.trim(), target.trim()] }];
    const place = file ? `${file}, line ${i + 1}` : `Line ${i + 1}`;
    const fault = rest.length > 0 ? 'more than one separator' : 'no separator';
    const otherwise =
      file && rest.length === 0 ? ' Or open a file for each language, both at once.' : '';
    throw new Error(
      `${place} has ${fault}: ${quote(text)}. Put one ||| or one tab between the two sentences.${otherwise}`,
    );
  });
}

interface TextFile {
  readonly name: string;
  readonly encoding: string;
  readonly doubt?: string;
  readonly lines: string[];
}

async function readLines(file: File): Promise<TextFile> {
  const text = await (await Contents.of(file)).text({ keepsReturns: true });
  const blocks: string[][] = [];
  for await (const block of text.blocks())
    blocks.push(block.slice(0, -1).replaceAll('\r', ' ').split('\n'));
  const lines = blocks.flat();
  // An editor may leave blank lines at the end.
  lines.length = 1 + lines.findLastIndex((line) => line.trim());
  if (lines.length === 0) throw new Error(`${file.name} is empty.`);
  return { ...text, doubt: doubtAbout(text), lines };
}

function zip(source: TextFile, target: TextFile): Pair[] {
  if (source.lines.length !== target.lines.length) {
    throw new Error(
      `${source.name} has ${counted(source.lines.length, 'line')}, but ${target.name} has ` +
        `${figure(target.lines.length, 15)}. Each line of one must translate the same line of the other.`,
    );
  }
  return source.lines
    .map(
      (text, i): Pair => ({
        line: i + 1,
        sides: [text.normalize().trim(), target.lines[i].normalize().trim()],
      }),
    )
    .filter(({ sides }) => sides.some(Boolean));
}

/** Lines of three or more columns, such as an ID and a score beside the sentences, must all have as many. */
function readColumns({ name, lines }: TextFile): Pair[] {
  const first = lines.find((text) => text.trim()) as string;
  if (sidesOf(first).length <= 2) return readPairs(lines, name);
  const width = partsOf(first).length;
  return lines.flatMap((text, i): Pair[] => {
    if (!text.trim()) return [];
    const sides = partsOf(text.normalize()).map((side) => side.trim());
    if (sides.length === width) return [{ line: i + 1, sides }];
    throw new Error(
      `${name}, line ${i + 1} has ${counted(sides.length, 'column')}, but the first has ${width}: ` +
        `${quote(text)}. Give each line as many.`,
    );
  });
}

/** Reads one file of pairs, or a file for each language. */
export async function readCorpus(files: readonly File[]): Promise<Columns> {
  if (files.length > 2)
    throw new Error('Open one file of pairs, or one file for each of two languages.');
  const texts = await Promise.all(files.map(readLines));
  const [first, second] = texts;
  const pairs = second ? zip(first, second) : readColumns(first);
  return {
    pairs,
    titles: second
      ? [first.name, second.name]
      : pairs[0].sides.map((side, at) => `${at + 1}: ${quote(side)}`),
    remark: `Read ${listOf(texts.map(({ name, encoding }) => `${name} (${encoding})`))}.`,
    warnings: texts.flatMap(({ doubt }) => (doubt ? `${doubt} save it as UTF-8.` : [])),
  };
}
