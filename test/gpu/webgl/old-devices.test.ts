import { expect } from 'chai';
import { KMeans } from '../../../src/index.js';
import { alteredGl, onEach } from '../../support/backends.js';
import { flatBlobs } from '../../support/data.js';
import { expectClose, expectRejection } from '../../support/expect.js';

const { data, centers } = flatBlobs({ rows: 3000, columns: 3, groups: 2 });
const fit = (backend) => new KMeans({ nClusters: 2, centersInit: centers, backend }).fit(data);

/** What the WebGL standard lets a device do. Each changes a real context. */
const QUIRKS = {
  'a viewport smaller than its textures'(gl) {
    const [getParameter, viewport] = [gl.getParameter.bind(gl), gl.viewport.bind(gl)];
    gl.getParameter = (name) => (name === gl.MAX_VIEWPORT_DIMS ? [600, 700] : getParameter(name));
    gl.viewport = (x, y, width, height) =>
      viewport(x, y, Math.min(width, 600), Math.min(height, 700));
  },
  'float textures that it draws but cannot read'(gl) {
    const readPixels = gl.readPixels.bind(gl);
    gl.readPixels = (...args) =>
      args[5] === gl.FLOAT ? gl.setError(gl.INVALID_OPERATION) : readPixels(...args);
  },
};

onEach('an old device', () => {
  for (const [quirk, alter] of Object.entries(QUIRKS)) {
    it(`gives the right result with ${quirk}`, async () => {
      expectClose((await fit(await alteredGl(alter))).centers, (await fit('cpu')).centers, 1e-5);
    });
  }

  it('works again after two errors at once', async () => {
    const flags = [];
    const backend = await alteredGl((gl) => {
      const getError = gl.getError.bind(gl);
      gl.getError = () => flags.shift() ?? getError();
    });
    const { gl } = backend.gpu.driver;
    flags.push(gl.OUT_OF_MEMORY, gl.INVALID_FRAMEBUFFER_OPERATION);
    await expectRejection(fit(backend), 'BackendError', /out of memory/);
    expect((await fit(backend)).backend).to.equal('headlessgl');
  });
}, ['headlessgl']);

onEach(
  'a sound device',
  (backend) => {
    it('passes the known-answer check', async () =>
      expect(await backend.fault()).to.equal(undefined));
  },
  ['headlessgl', 'headlessgl without float textures', 'webgpu'],
);
