import { backends } from 'gpu-em';

export const BACKENDS = (await backends()).filter(({ available }) => available);

/** Software renderers are for tests: their speed says nothing. */
export const GPUS = BACKENDS.filter(({ hardware }) => hardware);

/** Without a GPU, a tenth of the rows keeps the whole run to a few minutes. */
export const scaled = (rows) => (GPUS.length > 0 ? rows : rows / 10);

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Fits `model`, and returns each iteration's objective and the median time of one, after a warm-up. */
export async function timeIterations(model, data) {
  const [ends, objectives] = [[], []];
  const onProgress = ({ objective }) => {
    ends.push(performance.now());
    objectives.push(objective);
  };
  await model.fit(data, { onProgress, onWarning() {} });
  return { objectives, milliseconds: median(ends.slice(1).map((end, i) => end - ends[i])) };
}

const rows = [];

export function record(row) {
  rows.push(row);
}

after(() => {
  console.log();
  for (const { name, device } of [...GPUS, BACKENDS.find((entry) => entry.name === 'cpu')]) {
    console.log(`${name}: ${device}`);
  }
  if (GPUS.length === 0) console.log('No GPU was found, so only the CPU was measured.');
  console.table(rows);
});
