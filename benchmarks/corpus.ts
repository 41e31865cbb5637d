import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { madeUpPairs, parsePairs } from '../test/support/corpus.js';
import { SMOKE } from './support/settings.js';

/** `CORPUS` names a gzipped file of `source ||| target` lines, and `GOLD` one of links for its first lines. */
const { CORPUS, GOLD } = process.env;

export const CORPUS_NAME = CORPUS ? CORPUS.split('/').at(-1) : 'a made-up corpus';

export function readText() {
  if (CORPUS) return gunzipSync(readFileSync(CORPUS)).toString();
  const pairs = madeUpPairs({
    pairs: SMOKE ? 300 : 10_000,
    words: SMOKE ? 100 : 10_000,
    longest: 40,
  });
  return Array.from(pairs, (pair) => `${pair.map((side) => side.join(' ')).join(' ||| ')}\n`).join(
    '',
  );
}

export const readPairs = () => parsePairs(readText());

/** `i-j` is a sure link, and `i?j` a possible one. */
export const linksIn = (line, mark = '-') =>
  line
    .split(' ')
    .filter((link) => link.includes(mark))
    .map((link) => link.split(mark).map(Number));

export function readGold() {
  if (!GOLD) return [];
  const lines = readFileSync(GOLD, 'utf8').trim().split('\n');
  return lines.map((line) => ({ sure: linksIn(line), possible: linksIn(line, '?') }));
}
