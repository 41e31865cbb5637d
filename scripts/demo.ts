// Fits a mixture to a photograph's pixels, and paints each pixel with its component's mean.
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { Presets, SingleBar } from 'cli-progress';
import { decode, encode } from 'fast-png';
import { backends, GaussianMixture, type GaussianMixtureOptions } from 'gpu-em';

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { backend: { type: 'string' }, pipeline: { type: 'string' } },
  });
  const model = new GaussianMixture({ nComponents: 8, ...(values as GaussianMixtureOptions) });
  const { width, height, data, channels } = decode(readFileSync('samples/coffee.png'));
  console.log(`Fitting 8 Gaussians to the ${width * height} pixels of samples/coffee.png`);

  const format = '{bar} iteration {value}, log-likelihood {objective}';
  const bar = new SingleBar(
    { format, clearOnComplete: true, noTTYOutput: true },
    Presets.shades_classic,
  );
  const started = performance.now();
  bar.start(100, 0, { objective: '…' });
  const labels = await model
    .fitPredict(
      { data, columns: channels },
      {
        onProgress: ({ iteration, objective }) =>
          bar.update(iteration, { objective: objective.toFixed(3) }),
      },
    )
    .finally(() => bar.stop());
  const seconds = (performance.now() - started) / 1000;

  const { device } = (await backends()).find(({ name }) => name === model.backend) ?? {};
  console.log(`Device: ${model.backend}, ${device}`);
  console.table(
    model.means.map(([red, green, blue], m) => ({
      'share, %': Number((100 * model.weights[m]).toFixed(1)),
      red: Math.round(red),
      green: Math.round(green),
      blue: Math.round(blue),
    })),
  );
  console.log(
    `Time: ${seconds.toFixed(2)} s for ${model.nIter} iterations, with start-up and seeding`,
  );

  const painted = Uint8ClampedArray.from(
    data,
    (_, at) => model.means[labels[Math.floor(at / channels)]][at % channels],
  );
  writeFileSync('coffee-segmented.png', encode({ width, height, channels, data: painted }));
  console.log(`Wrote ${resolve('coffee-segmented.png')}`);
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
