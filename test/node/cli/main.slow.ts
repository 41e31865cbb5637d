import { expect } from 'chai';
import { backends } from '../../../src/index.js';
import { onEach } from '../../support/backends.js';
import { COMMAND, until, useCommand } from '../../support/command.js';
import { expectClose } from '../../support/expect.js';
import { FLOWERS, flowersOf, ROWS } from '../../support/flowers.js';

const ENDLESS = 'gmm flowers.csv -k 9 --tol 0 --max-iter 1000000';

describe('gpu-em as a process', () => {
  const cli = useCommand();
  const drafts = () => cli.list().filter((name) => name.startsWith('.'));
  before(async () => {
    cli.write('flowers.csv', FLOWERS);
    cli.write('long.csv', flowersOf(Array(1000).fill(ROWS).flat()));
    await cli.run('kmeans flowers.csv --save model.json');
  });

  it('has help with examples for each command', async () => {
    for (const command of ['gmm', 'cmeans', 'kmeans', 'meanshift', 'predict', 'align', 'worker']) {
      const { stdout } = await cli.run(`${command} --help`);
      expect(stdout).to.contain(`Examples:\n  gpu-em ${command} `);
    }
  });

  for (const [args, message] of [
    ['', /Usage: gpu-em/],
    ['gnm', /Did you mean gmm/],
    ['gmm nowhere.csv', /Cannot read nowhere\.csv: no such file/],
    ['gmm flowers.csv -k many', /whole number/],
    ['gmm flowers.csv -k 301', /-k is 301, but the data has only 300 rows/],
    ['gmm flowers.csv --covariance-type round', /--covariance-type must be one of/],
    ['gmm flowers.csv --out flowers.csv', /flowers\.csv, which is an input/],
    ['gmm flowers.csv --out - --json', /standard output, which is taken by --out/],
    ['gmm flowers.csv --save nowhere/model.json', /Cannot write nowhere/],
    ['gmm flowers.csv --device 99', /There is no device 99/],
    ['meanshift flowers.csv -k 3', /--bandwidth/],
  ]) {
    it(`answers "gpu-em ${args}" with status 2`, () => cli.fails(args || [], message));
  }

  it('answers a missing back end with status 1', () =>
    cli.fails('gmm flowers.csv --backend webgl', /webgl back end is not/, { status: 1 }));

  it("warns in its own flags' names, and leaves a column's name alone", async () => {
    const { stderr } = await cli.run('gmm flowers.csv -k 9 --max-iter 1');
    expect(stderr).to.match(/^warning: .* Raise --max-iter or --tol\.\n$/);
    await cli.fails('gmm', /column 2 \(tol\)/, { input: 'x,tol\n1,2\n3,\n' });
  });

  it('lists the devices, with what a missing one needs', async () => {
    const lines = (await cli.run('devices')).stdout.trimEnd().split('\n').slice(1);
    const listed = await backends();
    expect(lines).to.have.length(listed.length);
    listed.forEach(({ name, device, reason }, index) => {
      expect(lines[index]).to.match(new RegExp(`^ +${index} +${name} `));
      expect(lines[index]).to.contain(reason ?? device);
    });
  });

  onEach(
    '--device',
    ({ name }) => {
      it('runs there', async () => {
        const index = (await backends()).findIndex((entry) => entry.name === name);
        const { model } = await cli.json(`kmeans -k 1 --device ${index}`, { input: '1\n2\n6\n' });
        expect(model.fit.backend).to.equal(name);
        expectClose(model.parameters.centers, [3], 1e-6);
      });
    },
    ['reference', 'headlessgl', 'webgpu'],
  );

  it('shows a progress bar on a terminal, and stops at Ctrl-C there', async function () {
    if (process.platform !== 'linux') this.skip();
    const env = { NODE: process.execPath, COMMAND };
    const line = `exec "$NODE" "$COMMAND" ${ENDLESS} > summary.txt`;
    const terminal = cli.startProgram('script', ['-qec', line, '/dev/null'], { env, input: null });
    await until(() => /░ Iteration \d+: -\d/.test(terminal.stdout));
    terminal.child.stdin.write('\x03');
    expect((await terminal.ended).status).to.equal(130);
    expect(cli.read('summary.txt')).to.equal('');
  });

  it('shows no bar elsewhere, and stops at a signal while it saves checkpoints', async () => {
    const running = cli.start(`${ENDLESS} --checkpoint fit.json --out never.csv`);
    const iteration = () => JSON.parse(cli.read('fit.json')).iteration;
    await until(() => cli.list().includes('fit.json') && iteration() > 300);
    running.child.kill('SIGINT');
    expect(await running.ended).to.include({ signal: 'SIGINT', stdout: '', stderr: '' });
    expect(cli.list()).not.to.contain('never.csv');
    expect(drafts()).to.deep.equal([]);
  });

  it('leaves an old output alone if it is stopped, or fails, while writing', async () => {
    cli.write('out.csv', 'old');
    const running = cli.start('predict model.json long.csv --out out.csv');
    await until(() => drafts().length > 0);
    running.child.kill('SIGINT');
    expect(await running.ended).to.include({ signal: 'SIGINT', stderr: '' });
    const input = `${cli.read('long.csv')}last,1,2,three\n`;
    await cli.fails('predict model.json --out out.csv', /line 300002/, { input });
    expect([cli.read('out.csv'), drafts()]).to.deep.equal(['old', []]);
  });

  it('ends quietly when its reader closes the pipe', async () => {
    const running = cli.start('predict model.json long.csv');
    running.child.stdout.once('data', () => running.child.stdout.destroy());
    expect(await running.ended).to.include({ status: 0, stderr: '' });
  });

  it('says when the disk is full', async function () {
    if (process.platform !== 'linux') this.skip();
    await cli.fails('kmeans flowers.csv --out /dev/full', /no space left/, { status: 1 });
  });
});
