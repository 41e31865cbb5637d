import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { madeUpPairs, parsePairs } from '../test/support/corpus.js';

/** `CORPUS` names a gzipped file of `source ||| target` lines, and `GOLD` one of links for its first lines. */
const { CORPUS, GOLD } = process.env;

export const CORPUS_NAME = CORPUS ? CORPUS.split('/').at(-1) : 'a made-up corpus';

export function readPairs() {
  if (!CORPUS) return [...madeUpPairs({ pairs: 10_000, words: 10_000, longest: 40 })];
  return parsePairs(gunzipSync(readFileSync(CORPUS)).toString());
}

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
