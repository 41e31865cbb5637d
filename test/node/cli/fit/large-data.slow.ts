import { appendFileSync } from 'node:fs';
import { expect } from 'chai';
import { useCluster } from '../../../support/cluster.js';
import { COMMAND, csvOf, until, useCommand } from '../../../support/command.js';
import { expectClose } from '../../../support/expect.js';
import { COLUMNS, FLOWERS, flowersOf, ROWS } from '../../../support/flowers.js';

const numbersOf = ({ model: { parameters } }) => [
  parameters.centers ?? parameters.means,
  parameters.covariances ?? [],
];

const expectSameFit = (actual, expected, tolerance = 1e-9) =>
  expectClose(numbersOf(actual), numbersOf(expected), tolerance);

describe('gpu-em on more data than one device holds', () => {
  const cli = useCommand();
  before(() => cli.write('flowers.csv', FLOWERS));

  for (const command of ['gmm -k 4 --standardize', 'cmeans -k 3', 'kmeans -k 2-4']) {
    it(`${command} --stream gives the result in memory`, async () => {
      const expected = await cli.json(`${command} flowers.csv --out memory.csv`);
      const input = FLOWERS;
      expectSameFit(await cli.json(`${command} --stream --out stream.csv`, { input }), expected);
      expect(cli.read('stream.csv')).to.equal(cli.read('memory.csv'));
    });
  }

  it('reads a million rows of 32 columns with a small heap, and streams them in less than their size', async () => {
    const thousand = Array.from({ length: 1000 }, (_, i) => Array(32).fill(i % 10));
    const path = cli.write('million.csv', '');
    for (let part = 0; part < 1000; part++) appendFileSync(path, csvOf(thousand));
    const peak = "process.on('exit', () => console.error(process.resourceUsage().maxRSS))";
    const node = ['--max-old-space-size=96', '--require', cli.write('peak.cjs', peak), COMMAND];
    const fit = async (...flags) => {
      const args = [...node, 'kmeans', path, '-k', '1', '--backend', 'cpu', ...flags];
      // Through a shell, since a process's peak begins at the size of the one that forked it.
      const shell = ['-c', '"$@"; exit', 'sh', process.execPath, ...args];
      const { stdout, stderr } = await cli.startProgram('sh', shell).ended;
      expect(stdout, stderr).to.match(/1,000,000 rows × 32 columns[^]*100\.0%( +4\.500)+\n/);
      return 1024 * Number.parseInt(stderr, 10);
    };
    await fit();
    expect(await fit('--stream')).to.be.below(8 * 32e6);
  });

  it('splits the rows between back ends', async () => {
    const split = await cli.json('gmm flowers.csv -k 3 --backend cpu,reference');
    expect(split.model.fit.backend).to.equal('cpu+reference');
    expectSameFit(split, await cli.json('gmm flowers.csv -k 3'));
  });

  for (const command of ['gmm --covariance-type diag', 'cmeans', 'kmeans']) {
    it(`${command} resumes from its checkpoint`, async () => {
      const fit = `${command} flowers.csv -k 7 --tol 0`;
      const resumable = `${fit} --checkpoint ${command.slice(0, 3)}.json --resume`;
      await cli.run(`${resumable} --max-iter 3`);
      const { stdout, stderr } = await cli.run(`${resumable} --max-iter 6 --json`);
      expect(stderr).to.match(/^Resuming after iteration 2\.[^]*Iterations +6/);
      expectSameFit(JSON.parse(stdout), await cli.json(`${fit} --max-iter 6`), 1e-12);
    });
  }

  it("refuses another fit's checkpoint, and a damaged one", async () => {
    const fit = 'kmeans flowers.csv --checkpoint other.json --resume';
    await cli.run(`${fit} -k 5`);
    await cli.fails(`${fit} -k 6`, /another fit: k was 5, and is now 6/);
    cli.write('other.json', cli.read('other.json').slice(0, 50));
    await cli.fails(`${fit} -k 5`, /other\.json is not a file from --checkpoint/);
  });

  describe('with workers', () => {
    const cluster = useCluster();
    const onShards = (command) => `${command} --redis ${cluster.redis.url} --shards a,b,c`;
    async function startWorker(files) {
      const worker = cli.start(`worker --redis ${cluster.redis.url} ${files}`);
      await until(() => worker.stdout.includes('Serving') || worker.child.exitCode !== null);
      expect(worker.stdout, worker.stderr).to.match(/^Serving \w: \d+ rows × 3 columns on cpu/);
      return worker;
    }
    const iterationIn = (name) =>
      cli.list().includes(name) ? JSON.parse(cli.read(name)).iteration : 0;
    const LONG = 'gmm -k 7 --tol 0 --max-iter 150';
    let workers;
    before(async () => {
      cli.write('a.csv', flowersOf(ROWS.slice(0, 50)));
      cli.write('b.csv', flowersOf(ROWS.slice(50, 200)));
      cli.write('c.tsv', csvOf([COLUMNS, ...ROWS.slice(200)], '\t'));
      workers = await Promise.all([startWorker('a.csv b.csv'), startWorker('c.tsv')]);
    });

    for (const command of ['gmm -k 1-4', 'cmeans -k 3', 'kmeans -k 2-3 --n-init 1']) {
      it(`${command} gives the result of the whole file`, async () => {
        const remote = await cli.json(onShards(command));
        expect(remote.columns).to.deep.equal(COLUMNS);
        expectSameFit(remote, await cli.json(`${command} flowers.csv`));
      });
    }

    it('takes gaps and categories from its workers', async () => {
      const rows = ROWS.map(([x, y], row) => [row % 9 === 0 ? '' : x, y, ['low', 'high'][row % 2]]);
      cli.write('m.csv', csvOf([['x', 'y', 'kind'], ...rows]));
      const flags = '--categorical kind --missing marginalize';
      await startWorker(`m.csv ${flags}`);
      const remote = await cli.json(onShards(`gmm -k 3 ${flags}`).replace('a,b,c', 'm'));
      expect(remote.model.parameters.categories.kind.levels).to.deep.equal(['high', 'low']);
      const local = await cli.json(`gmm m.csv -k 3 ${flags}`);
      expectClose(remote.model.parameters.means, local.model.parameters.means, 1e-9);
    });

    it('outlives a killed worker and a killed driver', async () => {
      const resumable = `${onShards(LONG)} --checkpoint fit.json --resume --json`;
      const driver = cli.start(resumable);
      await until(() => iterationIn('fit.json') >= 2);
      workers[1].child.kill('SIGKILL');
      workers[1] = await startWorker('c.tsv');
      const reached = iterationIn('fit.json');
      await until(() => iterationIn('fit.json') > reached + 1);
      driver.child.kill('SIGKILL');
      expect((await driver.ended).signal).to.equal('SIGKILL');

      const { stdout, stderr } = await cli.run(resumable);
      expect(stderr).to.match(/^Resuming after iteration \d+[^]*Iterations +150/);
      expectSameFit(JSON.parse(stdout), await cli.json(`${LONG} flowers.csv`), 1e-6);
    });

    it('refuses what needs the rows', async () => {
      await cli.fails(`${onShards('gmm')} --out out.csv`, /cannot be used with/);
      await cli.fails(`${onShards('gmm')} flowers.csv`, /a file or --shards/);
      await cli.fails('gmm --shards a', /needs --redis/, { env: { GPU_EM_REDIS: undefined } });
    });

    it('stops a worker at a signal, and then names its shards, but not the password', async () => {
      workers[0].child.kill('SIGTERM');
      expect((await workers[0].ended).status).to.equal(0);
      const options = { status: 1, env: { GPU_EM_REDIS: cluster.redis.url } };
      await cli.fails('gmm --shards a,b,c --timeout 1', /^(?![^]*sesame).*'a'.*'b'/, options);
    });
  });
});
