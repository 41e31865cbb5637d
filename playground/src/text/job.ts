import {
  type Link,
  type SentencePair,
  tokenize,
  WordAligner,
  type WordAlignerOptions,
} from 'gpu-em';
import { tokensOf } from '../../../src/formats/pairs.js';
import { Curve } from '../page/curve.js';
import { chosen, isChecked, note, numberIn } from '../page/dom.js';
import type { Screen } from '../page/screen.js';
import { type Download, literalOf, nodeProgram, offer, type Program } from '../page/takeaway.js';
import type { Job, Run } from '../tab.js';
import type { Pair } from './corpus.js';
import { pairFinder } from './finder.js';
import { alignmentGrid } from './grid.js';

function chosenOptions(): WordAlignerOptions {
  const model = chosen<NonNullable<WordAlignerOptions['model']>>('text-method');
  if (model === 'best') return { model };
  return {
    model,
    direction: chosen<'forward' | 'reverse' | 'both'>('direction'),
    maxIter: numberIn('updates'),
  };
}

function wordsOf(pair: SentencePair): string[][] {
  return pair.map((side) =>
    typeof side === 'string' ? tokenize(side).map(({ token }) => token) : [...side],
  );
}

/** The library counts the pairs from 0, but the user sees lines, some of which may be blank. */
function withLines(message: string, pairs: readonly Pair[]): string {
  return message.replace(/: ([\d, …]+) \(counted from 0\).*/, (_, list: string) => {
    const lines = list.replace(/\d+/g, (index) => String(pairs[Number(index)].line));
    return `, in ${list.includes(',') ? 'lines' : 'line'} ${lines}.`;
  });
}

/** A text with a line for each of the corpus's, so that the two can be laid side by side. */
function byLine(pairs: readonly Pair[], textOf: (index: number) => string): string {
  const lines = Array<string>(pairs.at(-1)?.line ?? 0).fill('');
  pairs.forEach(({ line }, index) => {
    lines[line - 1] = textOf(index);
  });
  return `${lines.join('\n')}\n`;
}

function programOf(
  stem: string,
  data: readonly SentencePair[],
  options: WordAlignerOptions,
): Program {
  return nodeProgram(stem, data, 'WordAligner', [
    `const aligner = await new WordAligner(${literalOf(options)}).fit(data);`,
    'for (const links of await aligner.align(data)) {',
    "  console.log(links.map((link) => link.join('-')).join(' '));",
    '}',
  ]);
}

/** The alignment of some pairs, and all that is shown of it. */
export function alignmentJob(screen: Screen, stem: string, pairs: readonly Pair[]): Job {
  const isRaw = isChecked('raw');
  const data = pairs.map(({ sides }) => (isRaw ? sides : sides.map(tokensOf)) as SentencePair);
  const fit = ({ backend, ...call }: Run): Promise<WordAligner> =>
    new WordAligner({ ...chosenOptions(), backend }).fit(data, call);

  const downloadsOf = (aligner: WordAligner, links: Link[][]): Download[] => [
    {
      title: 'Links',
      name: `${stem}.links.txt`,
      make: () => byLine(pairs, (i) => links[i].map((link) => link.join('-')).join(' ')),
    },
    {
      title: 'Words, as cut',
      name: `${stem}.words.txt`,
      make: () =>
        byLine(pairs, (i) =>
          wordsOf(data[i])
            .map((words) => words.join(' '))
            .join(' ||| '),
        ),
    },
    {
      title: 'Model',
      name: `${stem}.aligner.bin`,
      make: () => aligner.save() as Uint8Array<ArrayBuffer>,
    },
  ];

  return {
    fit,
    async show(run) {
      const program = programOf(stem, data, chosenOptions());
      const curve = new Curve(screen, 'Mean score of a word');
      const onWarning: Run['onWarning'] = ({ code, message }) =>
        run.onWarning({ code, message: withLines(message, pairs) });
      const aligner = await fit({
        ...run,
        onWarning,
        onProgress: ({ objective }) => curve.add(objective),
      });
      const links = await aligner.align(data, { signal: run.signal, onWarning });
      const gridOf = (i: number): HTMLElement =>
        links[i].length > 0
          ? alignmentGrid(wordsOf(data[i]), links[i])
          : note(`No links: ${pairs[i].sides.join(' ||| ').slice(0, 200)}`);
      screen.stage.prepend(...pairFinder(pairs, gridOf));
      offer(screen, downloadsOf(aligner, links), program);
      return { backend: aligner.backend, nIter: curve.length };
    },
  };
}
