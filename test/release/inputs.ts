// What the release was given. Its answers are recorded, so none of this may change.
const round = (value) => Math.round(value * 1000) / 1000;

/** Three groups in turn, whose centres are `gap` apart. */
const groups = (gap) =>
  Array.from({ length: 60 }, (_, i) => [
    round(gap * (i % 3) + Math.sin(i * 1.7)),
    round(gap * (i % 3 === 1 ? 2 : 0) + 2 * Math.sin(i * i) + Math.sin(i * 1.7)),
  ]);

/** These overlap, so that every option changes the result. */
export const ROWS = groups(2);
/** Every start finds these groups, at any tolerance. */
export const APART = groups(30);
export const NEW_ROWS = JSON.parse('[[0.2, 0.1], [2.5, 3], [4, -1], [9, 9]]');
export const START = JSON.parse('[[0, 1], [1, 3], [3, 0]]');
export const WEIGHTS = ROWS.map((_, i) => 1 + (i % 4));

export const CORPUS = `the house ||| la maison
the blue house ||| la maison bleue
a blue flower ||| une fleur bleue
the flower is small ||| la fleur est petite
a small house is here ||| une petite maison est ici
here is a flower ||| voici une fleur
the cat sleeps ||| le chat dort
a cat is here ||| un chat est ici
small cat ||| le petit chat
`;
export const PAIRS = CORPUS.trim()
  .split('\n')
  .map((line) => line.split(' ||| ').map((side) => side.split(' ')));

const lines = (rows, delimiter = ',') => rows.map((row) => `${row.join(delimiter)}\n`).join('');

/** The command's files, by name. */
export const FILES = {
  'rows.csv': lines([['x', 'y'], ...ROWS]),
  'apart.csv': lines([['x', 'y'], ...APART]),
  'weighted.csv': lines([['x', 'y', 'w'], ...ROWS.map((row, i) => [...row, WEIGHTS[i]])]),
  'holes.csv': lines([['x', 'y'], ...ROWS, [1, 'NA']]),
  'new.csv': lines([['y', 'x'], ...NEW_ROWS.map(([x, y]) => [y, x])]),
  'years.csv': lines([[2020, 2021], ...ROWS]),
  'odd.txt': `1;2\n3;4\n${lines([['x', 'y'], ...ROWS], ':').replaceAll('.', ',')}`,
  'greek.csv': Buffer.from(lines([['\xe1', '\xe2'], ...ROWS]), 'latin1'),
  'start.json': JSON.stringify(START),
  'corpus.txt': CORPUS,
  'gold.txt': '0-0 1-1\n0-0 1-1 2?1 2-2 0-1\n',
};
