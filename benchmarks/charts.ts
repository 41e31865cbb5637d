// Draws the recorded results as SVG: npx tsx benchmarks/charts.ts [results folder] [images folder]
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { figuresOf } from './charts/figures.js';
import { drawSvg } from './peers/echarts.js';
import { RESULTS } from './support/settings.js';

const [results = RESULTS, images = 'docs/images'] = process.argv.slice(2);

const files = readdirSync(results)
  .filter((name) => name.endsWith('.json'))
  .map((name) => JSON.parse(readFileSync(`${results}/${name}`, 'utf8')));

const gpuOf = ({ hardware }) => Object.values(hardware.gpus)[0];

/** npm's packages are charted for a machine without a GPU, if there is one, and the rest for one with. */
function merit(file) {
  const suitsMachine = Boolean(gpuOf(file)) !== (file.suite === 'npm-peers');
  return 2 * suitsMachine + (file.sizes === 'full');
}

/** One machine's measured rows, so that a chart never mixes hardware. */
function recorded(suite) {
  const [file] = files.filter((one) => one.suite === suite).sort((a, b) => merit(b) - merit(a));
  if (!file) return { rows: [] };
  const devices = [suite !== 'npm-peers' && gpuOf(file), file.hardware.cpu];
  return {
    rows: file.rows.filter(({ ms }) => ms !== undefined),
    hardware: devices.filter(Boolean).join('; '),
  };
}

mkdirSync(images, { recursive: true });
for (const [name, figure] of Object.entries(figuresOf(recorded))) {
  if (!figure) continue;
  writeFileSync(`${images}/${name}.svg`, await drawSvg(figure));
  console.log(`${images}/${name}.svg`);
}
