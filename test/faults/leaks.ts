// 1,000 fits of changing shapes on the back end named in the arguments. After each hundred it prints
// the device's live objects, counted at its own interface, and the process's memory.
import { open } from '../../src/backends/registry.js';
import { blobs, quiet } from '../support/data.js';
import { MODELS } from '../support/models.js';

const [backend] = (await open(process.argv[2])).devices;
const { device, gl } = backend.gpu.driver;
const live = new Set();

function afterEachCall(owner, method, then) {
  const original = owner[method].bind(owner);
  owner[method] = (...args) => {
    const result = original(...args);
    then(result, args[0]);
    return result;
  };
}

if (device) {
  afterEachCall(device, 'createBuffer', (buffer) => {
    live.add(buffer);
    afterEachCall(buffer, 'destroy', () => live.delete(buffer));
  });
}
for (const kind of gl ? ['Texture', 'Buffer', 'Framebuffer', 'Program', 'Shader'] : []) {
  afterEachCall(gl, `create${kind}`, (object) => live.add(object));
  afterEachCall(gl, `delete${kind}`, (_, object) => live.delete(object));
}

for (let fit = 0; fit < 1000; fit++) {
  const { Model, started } = MODELS[fit % MODELS.length];
  // Rows change at every fit, and the shapes that need new kernels at every tenth.
  const era = Math.floor(fit / 10);
  const shape = { rows: 20 + ((fit * 37) % 200), columns: 1 + (era % 11), groups: 1 + (era % 9) };
  const { data, centers } = blobs(shape);
  const wide = Model.name === 'MeanShift' ? { bandwidth: 5 } : {};
  await new Model({ ...started(centers), ...wide, maxIter: 1, tol: 0, backend }).fit(data, quiet);
  if (fit % 100 < 99) continue;
  globalThis.gc();
  const { heapUsed, rss } = process.memoryUsage();
  const { programs, pool } = backend.gpu;
  const floats = pool.heldFloats;
  console.log(JSON.stringify({ live: live.size, programs: programs.size, floats, heapUsed, rss }));
}
