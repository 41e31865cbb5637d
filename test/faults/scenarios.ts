// Spoils the device of the back end named in the arguments, and prints what became of some fits.
import { open } from '../../src/backends/registry.js';
import { GaussianMixture, upload, WordAligner } from '../../src/index.js';
import { blobs, mixtureStart, quiet } from '../support/data.js';
import { MODELS } from '../support/models.js';

const [scenario, name] = process.argv.slice(2);
const { data, centers } = blobs({ rows: 300, columns: 2, groups: 3, gap: 1.5 });
const options = { ...mixtureStart(centers, 'diag'), pipeline: 'staged', maxIter: 4, tol: 0 };
const exact = await new GaussianMixture({ ...options, backend: 'cpu' }).fit(data);

/** Calls the device real, so that `auto` tries it first. */
async function currentDriver() {
  const [backend] = (await open(name)).devices;
  backend.hardware = true;
  return backend.gpu.driver;
}

async function loseAtSecondIteration() {
  const { device, gl } = await currentDriver();
  const lose = () => device?.destroy() ?? gl?.getExtension('STACKGL_destroy_context').destroy();
  let isLost = false;
  return ({ iteration }) => {
    if (iteration === 2 && !isLost) lose();
    isLost ||= iteration === 2;
  };
}

async function fit(backend, onProgress, rows = data) {
  const model = await new GaussianMixture({ ...options, backend }).fit(rows, {
    ...quiet,
    onProgress,
  });
  const expected = exact.means.flat();
  return {
    backend: model.backend,
    warnings: model.warnings.map(({ code }) => code).join(),
    isRight: model.means.flat().every((mean, at) => Math.abs(mean - expected[at]) < 1e-4),
  };
}

const SCENARIOS = {
  async lost() {
    const endless = { maxIter: 40, tol: 0, backend: name };
    const jobs = [
      ...MODELS.map(({ Model, started }) => [new Model({ ...started(centers), ...endless }), data]),
      [
        new WordAligner({ maxIter: 5, backend: name }),
        [
          [
            ['a', 'b'],
            ['x', 'y'],
          ],
        ],
      ],
    ];
    const named = [];
    for (const [model, input] of jobs) {
      const fitting = model.fit(input, { onProgress: await loseAtSecondIteration() });
      named.push(await fitting.then(() => 'fitted', String));
    }
    const automatic = await fit('auto', await loseAtSecondIteration());
    const rows = await upload(data, { backend: name });
    const uploaded = await fit('auto', await loseAtSecondIteration(), rows);
    rows.dispose();
    return { named, automatic, uploaded, next: await fit(name) };
  },

  /** Its compiler refuses every kernel. */
  async refusing() {
    const { device, gl } = await currentDriver();
    if (device) device.createComputePipelineAsync = () => Promise.reject(new Error('no room'));
    else gl.linkProgram = () => undefined;
    return { named: await fit(name).catch(String), automatic: await fit('auto') };
  },

  /** Its compiler takes 2^x for e^x. */
  async wrong() {
    const { device, gl } = await currentDriver();
    const spoil = (source) => source.replace(/\bexp\(/g, 'exp2(');
    if (device) {
      const create = device.createShaderModule.bind(device);
      device.createShaderModule = ({ code }) => create({ code: spoil(code) });
    } else {
      const set = gl.shaderSource.bind(gl);
      gl.shaderSource = (shader, source) => set(shader, spoil(source));
    }
    return { named: await fit(name), automatic: await fit('auto') };
  },
};

console.log(JSON.stringify(await SCENARIOS[scenario]()));
