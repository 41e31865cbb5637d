import type { Warning } from '../../../index.js';
import { onWarning } from '../flags.js';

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
