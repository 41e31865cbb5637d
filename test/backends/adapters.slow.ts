// Copies of Chromium's software renderer stand for several GPUs.
import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { expect } from 'chai';
import { SWIFTSHADER } from '../../scripts/setup.js';
import { useProject } from '../package/project.js';
import { expectClose } from '../support/expect.js';
import { need } from '../support/need.js';

const LIBRARY = 'libvk_swiftshader.so';
const MODEL = 'SwiftShader Device';

const SCRIPT = `const { backends, KMeans } = require(${JSON.stringify(resolve('dist/node.cjs'))});
  backends().then(async (all) => {
    const listed = all.filter(({ name }) => name === 'webgpu');
    const { backend, centers } = await new KMeans({ nClusters: 1, backend: listed })
      .fit(Array.from({ length: 1001 }, (_, i) => i));
    console.log(JSON.stringify({ listed, backend, centers }));
  });`;

describe('several adapters in Node', () => {
  const project = useProject();
  before(function () {
    need(this, SWIFTSHADER, "There is no SwiftShader. Install Debian's chromium.");
  });

  /** The environment of a machine with adapters of those names, each as long as the real one. */
  function machineWith(...models) {
    const binary = readFileSync(`${dirname(SWIFTSHADER)}/${LIBRARY}`, 'latin1');
    const drivers = models.map((model, i) => {
      mkdirSync(project.path(`${i}`), { recursive: true });
      project.write(`${i}/${LIBRARY}`, Buffer.from(binary.replaceAll(MODEL, model), 'latin1'));
      copyFileSync(SWIFTSHADER, project.path(`${i}/driver.json`));
      return project.path(`${i}/driver.json`);
    });
    return { VK_DRIVER_FILES: drivers.join(':'), VK_ICD_FILENAMES: drivers.join(':') };
  }

  const outcomeOn = async (machine) =>
    JSON.parse(await project.run(process.execPath, ['--eval', SCRIPT], machine));

  it('are each offered if their names differ, and share a fit', async () => {
    const models = ['SwiftShader Dev-A1', 'SwiftShader Dev-B2', 'SwiftShader Dev-C3'];
    const { listed, backend, centers } = await outcomeOn(machineWith(...models));
    expect(listed.map(({ device }) => /dev-(\w+)/.exec(device)[1])).to.have.members([
      'a1',
      'b2',
      'c3',
    ]);
    expect(listed.filter(({ note }) => note)).to.deep.equal([]);
    expect(backend).to.equal('webgpu+webgpu+webgpu');
    expectClose(centers, [[500]], 1e-5);
  });

  it('say how many of one model are out of reach', async () => {
    const machine = machineWith(MODEL, MODEL, MODEL, 'SwiftShader Dev-A1');
    const { listed } = await outcomeOn(machine);
    expect(listed).to.have.length(2);
    const noted = listed.filter(({ note }) => note);
    expect(noted).to.have.length(1);
    expect(noted[0].device).to.contain('swiftshader-device');
    expect(noted[0].note).to.match(/hides 2 more named SwiftShader Device.*cluster/);
    const command = [resolve('dist/cli/gpu-em.js'), 'devices'];
    expect(await project.run(process.execPath, command, machine)).to.contain('hides 2 more');
  });
});
