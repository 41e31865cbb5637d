import { create, note } from '../page/dom.js';
import { counted, stemOf } from '../page/format.js';
import type { Screen } from '../page/screen.js';
import { Shelf, type Source } from '../page/shelf.js';
import { type Job, NoDataYet, type Tab } from '../tab.js';
import { type Corpus, readCorpus, readPairs } from './corpus.js';
import { alignmentJob } from './job.js';
import { SAMPLE_CORPUS } from './sample.js';
import { sidePicker } from './side-picker.js';

interface TextSource extends Source {
  corpus(): Corpus;
}

function typedText(): TextSource {
  const field = create('textarea', {
    id: 'corpus',
    rows: 12,
    wrap: 'off',
    spellcheck: false,
    value: SAMPLE_CORPUS,
  });
  return {
    name: 'Typed or pasted text',
    controls: create('label', {}, 'One pair a line: source ||| target', field),
    corpus: () => ({ pairs: readPairs(field.value.split('\n')) }),
  };
}

/** The Text tab: aligns the words of a parallel text. */
export class TextTab implements Tab {
  private readonly shelf = new Shelf('text', [typedText()]);

  async open(files: readonly File[]): Promise<void> {
    const picker = sidePicker(await readCorpus(files));
    this.shelf.add({ name: files.map(({ name }) => name).join(' + '), ...picker });
  }

  async prepare(screen: Screen): Promise<Job> {
    const source = this.shelf.chosen;
    const { pairs, remark = '', warnings = [] } = source.corpus();
    if (pairs.length === 0) throw new NoDataYet('Paste a parallel text, or open a file.');
    for (const warning of warnings) screen.warn(warning);
    screen.stage.append(note(`${counted(pairs.length, 'pair')}. ${remark}`));
    return alignmentJob(screen, stemOf(source.name), pairs);
  }
}
