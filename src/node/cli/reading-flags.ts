import { InvalidArgumentError, type Option } from 'commander';
import { flag, list, wholeNumber } from './flags.js';

function delimiter(text: string): string {
  if (/^[^"\r\n]$/.test(text)) return text;
  if (text === 'tab' || text === '\\t') return '\t';
  if (text === 'space') return ' ';
  throw new InvalidArgumentError('It must be one character, "tab" or "space".');
}

export function encodingOption(): Option {
  return flag('--encoding <name>', 'if not UTF-8, UTF-16 or Windows-1252');
}

export const WEIGHT_OPTION: Option = flag(
  '--sample-weight <column>',
  "the column of the rows' weights",
);

const MISSING = ['error', 'drop', 'impute', 'marginalize'] as const;
export type Missing = (typeof MISSING)[number];

/** The help lists only the command's own ways. Another command's is refused later, with its remedy. */
function missingOption(offered: readonly Missing[]): Option {
  const ways = `error (the default), ${offered.join(', ')}`;
  return flag('--missing <how>', `what an empty or NA cell does: ${ways}`, (text) => {
    if (MISSING.some((way) => way === text)) return text;
    throw new InvalidArgumentError(`It must be one of ${ways}.`);
  });
}

/** `missing` are the command's ways to go on past a missing cell. */
export function readingOptions(...missing: Missing[]): Option[] {
  return [
    flag('--columns <list>', 'names, numbers from 1, or ranges (default: the numeric ones)', list),
    flag('--exclude <list>', 'columns to leave out, given in the same way', list),
    missingOption(missing),
    flag('--na <list>', 'more marks of a missing cell, such as -999', list),
    flag('--delimiter <char>', 'between cells: a character, "tab" or "space"', delimiter),
    flag('--decimal <mark>', 'the decimal mark').choices(['.', ',']),
    flag('--header', 'the table has a header'),
    flag('--no-header', 'it has none'),
    flag('--skip <n>', 'pass over the first lines', wholeNumber),
    encodingOption(),
  ];
}

export function categoricalOption(): Option {
  return flag('--categorical <list>', 'columns of categories, given as for --columns', list);
}
