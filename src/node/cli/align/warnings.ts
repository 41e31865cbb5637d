import type { Warning } from '../../../index.js';
import type { CorpusFile } from '../../files/corpus.js';
import { warn } from '../../files/terminal.js';
import { onWarning } from '../flags.js';

const PAIRS_LOOKED_AT = 1000;

/** In text that is cut into tokens, a sentence's last mark stands apart from its last word. */
const JOINED_STOP = /[\p{L}\p{M}][.?!。？！؟।]$/u;

/** Without `--tokenize`, raw text would get poor links, and nothing else would show why. */
export function warnIfRaw(corpus: CorpusFile): void {
  const pairs = [...corpus.pairs(0, PAIRS_LOOKED_AT)];
  const joined = pairs.filter((pair) => pair.some((side) => JOINED_STOP.test(side.at(-1) ?? '')));
  if (joined.length <= pairs.length / 4) return;
  warn(
    `${corpus.name} looks like raw text, since its sentences' last marks are joined to words. ` +
      'To cut it into words and punctuation, give --tokenize.',
  );
}

/** The library lists skipped pairs by their index, in a batch that starts after `first` lines. */
export function warnByLine(first = 0): (warning: Warning) => void {
  const byLine = (_: string, indices: string): string => {
    const lines = indices.replace(/\d+/g, (index) => String(first + Number(index) + 1));
    return `, in ${lines.includes(',') ? 'lines' : 'line'} ${lines}. Such a pair gets no links.`;
  };
  return (warning) =>
    onWarning({
      ...warning,
      message: warning.message.replace(/: (.*) \(counted from 0\).*/, byLine),
    });
}
