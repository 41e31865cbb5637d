import { GpuBackend } from '../../src/backends/gpu-backend.js';
import { hostBackend } from '../../src/backends/host-backend.js';
import { open } from '../../src/backends/registry.js';
import { loadMatrix } from '../../src/cpu/reference/matrices.js';
import { Device } from '../../src/gpu/runtime/device.js';
import { GlDriver } from '../../src/gpu/webgl/driver.js';

/** A headless-gl context of its own, after `alter` has changed it. */
export async function alteredGl(alter, description = 'altered software renderer') {
  const gl = (await import('gl')).default(1, 1);
  alter(gl);
  return new GpuBackend(new Device('headlessgl', new GlDriver(gl, 1, description)));
}

/** headless-gl as an old phone has it: GPU.js's `precision: 'unsigned'`. */
async function withoutFloatTextures({ devices: [modern], reason }) {
  if (!modern) return { reason };
  const hideFloats = (gl) => {
    const { getExtension } = gl;
    gl.getExtension = (name) => (/float/i.test(name) ? null : getExtension(name));
  };
  return { devices: [await alteredGl(hideFloats, `${modern.device}, 8-bit textures`)] };
}

/** The same WebGPU device, with other traits. Without any, it runs the portable kernels alone. */
function withTraits({ devices: [plain], reason }, changes) {
  if (!plain) return { reason };
  const { driver } = plain.gpu;
  const traits = changes && { ...driver.traits, ...changes };
  return {
    devices: [
      new GpuBackend(new Device('webgpu', Object.create(driver, { traits: { value: traits } }))),
    ],
  };
}

// Some tests call the reference forms themselves.
await loadMatrix();

const OPENED = {
  reference: await open('reference'),
  cpu: await open('cpu'),
  'cpu in plain loops': { devices: [hostBackend('cpu', 'CPU (plain)', async () => 'plain')] },
  headlessgl: await open('headlessgl'),
  'headlessgl without float textures': await withoutFloatTextures(await open('headlessgl')),
  webgpu: await open('webgpu'),
  'webgpu with portable kernels': withTraits(await open('webgpu')),
  'webgpu with fast forms': withTraits(await open('webgpu'), { fastFormWork: 0 }),
  'webgpu with plain tiles': withTraits(await open('webgpu'), {
    hardware: true,
    fastFormWork: 2 ** 29,
    work: 2 ** 39,
  }),
  'webgpu with large tiles': withTraits(await open('webgpu'), { hardware: true, fastFormWork: 0 }),
};

for (const [title, { reason }] of Object.entries(OPENED)) {
  if (reason) console.error(`Skipping ${title}. ${reason}`);
}

export const GPUS = ['headlessgl', 'headlessgl without float textures', 'webgpu'];
export const FAST = ['cpu', ...GPUS];

/** The same device, with other limits on a tile. */
export function withTile(backend, tile) {
  return new GpuBackend(new Device(backend.name, backend.gpu.driver, tile));
}

const isQuick = process.env.SUITE === 'quick';

/** These are slow in software, so `npm test` runs on them only what runs nowhere else. */
function quickOf(titles) {
  const others = titles.filter((name) => !/^webgpu|without float/.test(name));
  return others.length > 0 ? others : titles.slice(0, 1);
}

/** Describes `suite(backend)` once for each back end. In CI, a missing one is a failure. */
export function onEach(title, suite, titles = ['reference', ...FAST]) {
  for (const name of isQuick ? quickOf(titles) : titles) {
    const { devices, reason } = OPENED[name];
    describe(`${title} on ${name}`, () => {
      if (!reason) return suite(devices[0]);
      it('is available', function () {
        if (process.env.CI === 'true') throw new Error(reason);
        this.skip();
      });
    });
  }
}

export const isFloat64 = (backend) => ['cpu', 'reference'].includes(backend.name);

/** The names of what a fit ran on the device, once for each time. */
export async function launchedDuring({ gpu: { driver } }, work) {
  const names = [];
  const own = Object.getOwnPropertyDescriptor(driver, 'execute');
  const { execute } = driver;
  driver.execute = (steps, tensors, repeats) => {
    for (const { launch } of steps)
      names.push(
        ...Array(launch.once ? 1 : repeats).fill(
          launch.shader?.key.split(/[{\d]/)[0] ?? 'a portable kernel',
        ),
      );
    return execute.call(driver, steps, tensors, repeats);
  };
  try {
    return { result: await work(), names };
  } finally {
    if (own) Object.defineProperty(driver, 'execute', own);
    else delete driver.execute;
  }
}
