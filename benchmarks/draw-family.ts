// Draws the manual's picture of the fourteen models, each fitted to the same rows: npx tsx benchmarks/draw-family.ts
import { writeFileSync } from 'node:fs';
import { GaussianMixture } from '../src/index.js';
import { ellipsesOf } from '../src/node/cli/plot/ellipses.js';
import { paletteColor } from '../src/node/cli/plot/panel.js';

/** A line for each orientation, and a column for each constraint on volume and shape. */
const LINES = {
  Round: ['EII', 'VII'],
  'Along the columns': ['EEI', 'VEI', 'EVI', 'VVI'],
  'One slant': ['EEE', 'VEE', 'EVE', 'VVE'],
  'Any slant': ['EEV', 'VEV', 'EVV', 'VVV'],
};
const COLUMNS = ['Same size and shape', 'Same shape', 'Same size', 'Any size and shape'];
const [LEFT, TOP, WIDTH, HEIGHT, ZOOM] = [130, 34, 170, 150, 7];

const truth = {
  weights: [1 / 3, 1 / 3, 1 / 3],
  means: [
    [-4.5, 2],
    [5, 3.5],
    [2, -5],
  ],
  covariances: [
    [
      [4.5, 3],
      [3, 4.5],
    ],
    [
      [0.4, -0.3],
      [-0.3, 1.2],
    ],
    [
      [6, 0.9],
      [0.9, 0.45],
    ],
  ],
};
const rows = GaussianMixture.fromParameters(truth).sample(300).samples.to2DArray();

const pixel = ([x, y]) => `${(ZOOM * x).toFixed(1)},${(-ZOOM * y).toFixed(1)}`;
const text = (x, y, words, more = '') => `<text x="${x}" y="${y}" ${more}>${words}</text>`;

async function panel(covarianceType, column, line) {
  const options = { nComponents: 3, covarianceType, meansInit: truth.means, backend: 'cpu' };
  const ellipses = ellipsesOf(await new GaussianMixture(options).fit(rows), 0, 1).map(
    (corners, k) =>
      `<polygon points="${corners
        .filter((_, i) => i % 2)
        .map(pixel)
        .join(' ')}" fill="${paletteColor(k)}" stroke="${paletteColor(k)}"/>`,
  );
  return [
    `<g transform="translate(${LEFT + (column + 0.5) * WIDTH} ${TOP + (line + 0.5) * HEIGHT})">`,
    `<rect x="${4 - WIDTH / 2}" y="${4 - HEIGHT / 2}" width="${WIDTH - 8}" height="${HEIGHT - 8}" rx="6" fill="#f5f6f8"/>`,
    `<use href="#rows"/><g fill-opacity="0.15" stroke-width="1.6">${ellipses.join('')}</g>`,
    text(12 - WIDTH / 2, 22 - HEIGHT / 2, covarianceType, 'font-weight="bold"'),
    '</g>',
  ].join('');
}

const [width, height] = [LEFT + 4 * WIDTH + 6, TOP + 4 * HEIGHT + 6];
const parts = [
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="13" fill="#333">`,
  `<rect width="${width}" height="${height}" fill="#fff"/>`,
  `<defs><path id="rows" d="${rows.map((row) => `M${pixel(row)}h0`).join('')}" stroke="#999" stroke-width="1.8" stroke-linecap="round"/></defs>`,
  ...COLUMNS.map((words, i) =>
    text(LEFT + (i + 0.5) * WIDTH, TOP - 8, words, 'text-anchor="middle"'),
  ),
];
for (const [line, [words, types]] of Object.entries(LINES).entries()) {
  parts.push(text(LEFT - 6, TOP + (line + 0.5) * HEIGHT, words, 'text-anchor="end"'));
  for (const [column, type] of types.entries()) parts.push(await panel(type, column, line));
}
writeFileSync('docs/images/fourteen-models.svg', `${parts.join('\n')}\n</svg>\n`);
