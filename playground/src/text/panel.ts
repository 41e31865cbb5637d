import { WordAligner, type WordAlignerOptions } from 'gpu-em';
import { byId, chosen, numberIn } from '../dom.js';
import { counted } from '../format.js';
import { type Job, NoDataYet, type Panel, type Run } from '../panel.js';
import { readPairs } from './corpus.js';
import { alignmentGrid } from './grid.js';
import { SAMPLE_CORPUS } from './sample.js';

const MOST_GRIDS = 40;
const MOST_WORDS = 60;

/** The Text tab: aligns the words of a parallel text. */
export class TextPanel implements Panel {
  private readonly corpus = byId<HTMLTextAreaElement>('corpus');

  constructor(onPasted: () => void) {
    this.corpus.value = SAMPLE_CORPUS;
    // The event comes before the text does.
    this.corpus.addEventListener('paste', () => setTimeout(() => onPasted()));
  }

  async load(file: File): Promise<void> {
    this.corpus.value = await file.text();
  }

  async job(): Promise<Job> {
    const pairs = readPairs(this.corpus.value);
    if (pairs.length === 0) throw new NoDataYet('Paste a parallel text.');
    const options: WordAlignerOptions = {
      model: chosen<'ibm1' | 'ibm2' | 'diagonal'>('aligner'),
      direction: chosen<'forward' | 'reverse' | 'both'>('direction'),
      maxIter: numberIn('updates'),
    };
    const fit = ({ backend, ...call }: Run): Promise<WordAligner> =>
      new WordAligner({ ...options, backend }).fit(pairs, call);
    return {
      objective: 'Mean log-likelihood',
      fit,
      async show(run) {
        const aligner = await fit(run);
        const shown = pairs
          .filter((pair) => pair.every(({ length }) => length > 0 && length <= MOST_WORDS))
          .slice(0, MOST_GRIDS);
        const links = shown.length > 0 ? await aligner.align(shown, { signal: run.signal }) : [];
        byId('grids').replaceChildren(...shown.map((pair, i) => alignmentGrid(pair, links[i])));
        const which = shown.length < pairs.length ? `${shown.length} of ` : '';
        byId('grids-caption').textContent =
          `${which}${counted(pairs.length, 'pair')}. A filled cell links two words.`;
        return aligner;
      },
    };
  }
}
