import { describe, InputError } from '../../../core/errors.js';

/** A word or a mark. It is `text.slice(start, end)`. */
interface Token {
  token: string;
  start: number;
  end: number;
}

interface Segmenter {
  segment(text: string): Iterable<{ segment: string; index: number }>;
}

let segmenter: Segmenter | undefined;

function startSegmenter(): Segmenter {
  const { Segmenter } = Intl as { Segmenter?: new (locale: string, options: object) => Segmenter };
  // The locale is fixed, so that every machine cuts alike. It knows all scripts.
  if (Segmenter) return new Segmenter('en', { granularity: 'word' });
  throw new InputError(
    'Cutting a string into words needs Intl.Segmenter, which this browser lacks. Give arrays of words.',
  );
}

/** Cuts text in any script into the words and punctuation that links count. */
export function tokenize(text: string): Token[] {
  if (typeof text !== 'string')
    throw new InputError(`tokenize: the text is ${describe(text)}. Give a string.`);
  segmenter ??= startSegmenter();
  const tokens: Token[] = [];
  const add = (token: string, start: number): number =>
    tokens.push({ token, start, end: start + token.length });
  // The segmenter's time grows with the square of a string's length, so it gets short runs.
  // Invisible marks of direction part words as spaces do, or they would make new words of old ones.
  const runs =
    /[^\s\u0085\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]{1,4096}[\udc00-\udfff]?/g;
  for (let run = runs.exec(text); run; run = runs.exec(text)) {
    if (/^\w+$/.test(run[0])) add(run[0], run.index);
    else
      for (const { segment, index } of segmenter.segment(run[0])) add(segment, run.index + index);
  }
  return tokens;
}
