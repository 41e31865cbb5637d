// Learns an English-French dictionary from the 60 sentences of the Universal Declaration of Human Rights.
import { readFileSync } from 'node:fs';
import { WordAligner } from 'gpu-em';

const text = readFileSync(new URL('data/udhr.en-fr.txt', import.meta.url), 'utf8');
const pairs = text
  .trim()
  .split('\n')
  .map((line) => line.split(' ||| ').map((side) => side.split(' ')));

const aligner = await new WordAligner({ direction: 'both' }).fit(pairs);
for (const word of ['right', 'freedom', 'and'])
  console.log(word, '→', aligner.translations(word, 1)[0].word);

const [source, target] = pairs[0];
const [links] = await aligner.align([[source, target]]);
console.log(links.map(([i, j]) => `${source[i]}/${target[j]}`).join(' '));
