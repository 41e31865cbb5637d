import { readdirSync, readFileSync } from 'node:fs';

/** The manual's pages, by their paths. */
export const PAGES = new Map(
  ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)]
    .filter((path) => path.endsWith('.md'))
    .map((path) => [path, readFileSync(path, 'utf8')]),
);

/** A page's code blocks in one language. */
export function samplesIn(page, language) {
  const blocks = [...page.matchAll(/^```(\w*)\n(.*?)^```/gms)];
  return blocks.filter(([, own]) => own === language).map(([, , code]) => code);
}
