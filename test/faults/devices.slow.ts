import { spawnSync } from 'node:child_process';
import { expect } from 'chai';
import { GPUS, onEach } from '../support/backends.js';

/** Each fault spoils a device for good, so it gets a process of its own. */
function scenario(name, backend) {
  const args = ['--import', 'tsx', 'test/faults/scenarios.ts', name, backend];
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { encoding: 'utf8' });
  expect(status, stderr).to.equal(0);
  return JSON.parse(stdout);
}

onEach(
  'a faulty device',
  ({ name }) => {
    it('that is lost rejects a named fit, hands an automatic one on, and is opened again', () => {
      const { named, automatic, uploaded, next } = scenario('lost', name);
      for (const outcome of named) expect(outcome).to.match(/^BackendError: .* was lost/);
      expect(automatic.backend).to.not.equal(name);
      expect(automatic).to.include({ warnings: 'fallback', isRight: true });
      expect(uploaded).to.include({ warnings: 'fallback', isRight: true });
      expect(next).to.deep.equal({ backend: name, warnings: '', isRight: true });
    });

    it("that compiles nothing rejects a named fit, and is passed over by 'auto'", () => {
      const { named, automatic } = scenario('refusing', name);
      expect(named).to.match(/^BackendError/);
      expect(automatic).to.include({ warnings: 'fallback', isRight: true });
    });

    it("that computes wrongly is passed over by 'auto'", () => {
      const { named, automatic } = scenario('wrong', name);
      expect(named.isRight).to.equal(false);
      expect(automatic.backend).to.not.equal(name);
      expect(automatic).to.include({ warnings: 'fallback', isRight: true });
    });
  },
  GPUS.filter((title) => !title.includes(' ')),
);
