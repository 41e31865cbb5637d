import { chmodSync, chownSync, lstatSync, statSync } from 'node:fs';
import { expect } from 'chai';
import { COMMAND, useCommand } from '../../support/command.js';

const TABLE = 'x,y\n1,2\n3,4\n';
const LABELLED = 'x,y,cluster,probability\n1,2,0,1\n3,4,0,1\n';
const FIT = 'gpuem kmeans -k 1 --backend cpu';

describe("the command's files, as a shell gives them", () => {
  const cli = useCommand();
  before(function () {
    if (process.platform !== 'linux') this.skip();
  });
  beforeEach(() => {
    cli.write('in.csv', TABLE);
    cli.write('log', 'old\n');
  });

  async function shell(line, status = 0) {
    const script = `gpuem() { "$NODE" "$COMMAND" "$@"; }; ${line}`;
    const env = { NODE: process.execPath, COMMAND };
    const result = await cli.startProgram('sh', ['-c', script], { env }).ended;
    expect(result.status, result.stderr).to.equal(status);
    return result;
  }

  for (const line of [
    `${FIT} in.csv --out /dev/stdout >> log`,
    `${FIT} in.csv --out /dev/stderr 2>> log`,
    `${FIT} in.csv --out /dev/fd/3 3>> log`,
    `${FIT} in.csv --out log >> log`,
    `ln -s /dev/stdout shown; ${FIT} in.csv --out shown >> log`,
  ]) {
    it(`appends in "${line}"`, async () => {
      await shell(line);
      expect(cli.read('log')).to.equal(`old\n${LABELLED}`);
    });
  }

  it('prints the summary after the rows that go to a pipe by the name /dev/stdout', async () => {
    const { stdout, stderr } = await shell(`${FIT} in.csv --out /dev/stdout | cat`);
    expect(stdout.split('Model ')[0]).to.equal(LABELLED);
    expect(stdout).to.match(/Wrote +\/dev\/stdout\n$/);
    expect(stderr).to.equal('');
  });

  for (const outputs of ['--json', '--save -', '--save /dev/fd/1']) {
    it(`sends a pipe both outputs of "--out /dev/stdout ${outputs}"`, async () => {
      const { stdout } = await shell(`${FIT} in.csv --out /dev/stdout ${outputs} | cat`);
      expect(stdout).to.contain(LABELLED);
      expect(JSON.parse(/^{.*$/m.exec(stdout)[0]).columns).to.deep.equal(['x', 'y']);
    });
  }

  it("sends a pipe align's table, and then its links", async () => {
    for (const outputs of ['-p /dev/stdout', '-p - --out /dev/stdout']) {
      const { stdout } = await shell(`echo 'a ||| x' | gpuem align -N ${outputs} | cat`);
      expect(stdout).to.equal('a\tx\t0\n0-0\n');
    }
  });

  it('marks converted text as UTF-8, except in the middle of a file', async () => {
    cli.write('wide.csv', Buffer.from(`\ufeff${TABLE}`, 'utf16le'));
    const { stdout } = await shell(`${FIT} wide.csv --out /dev/stdout | cat`);
    expect(stdout).to.contain(`\ufeff${LABELLED}`);
    await shell(`${FIT} wide.csv --out /dev/stdout >> log`);
    expect(cli.read('log')).to.equal(`old\n${LABELLED}`);
  });

  for (const line of [
    `${FIT} --save in.csv < in.csv`,
    `${FIT} - --plot in.csv < in.csv`,
    `${FIT} in.csv >> in.csv`,
    `ln in.csv twin.csv; ${FIT} in.csv --out twin.csv`,
    'gpuem align -p in.csv < in.csv',
  ]) {
    it(`keeps the input of "${line}"`, async () => {
      expect((await shell(line, 2)).stderr).to.match(/is an input/);
      expect(cli.read('in.csv')).to.equal(TABLE);
    });
  }

  it('keeps a file of starting values', async () => {
    cli.write('start.json', '[[1,2]]');
    await cli.fails('kmeans in.csv --centers-init start.json --save start.json', /is an input/);
  });

  it('lets only --save replace the model of --warm-start', async () => {
    await cli.run('gmm in.csv --save model.json');
    await cli.run('gmm in.csv --warm-start model.json --save model.json');
    await cli.fails('gmm in.csv --warm-start model.json --checkpoint model.json', /is an input/);
  });

  for (const [line, message] of [
    [`${FIT} in.csv --out log --json >> log`, /taken by --out/],
    [`${FIT} in.csv --out /dev/stdout --json >> log`, /taken by --out/],
    [`${FIT} in.csv --out - --json`, /taken by --out/],
    [`ln -s . here; ${FIT} in.csv --out new --save here/new`, /taken by --out/],
    [`${FIT} in.csv --checkpoint log >> log`, /--checkpoint rewrites its file/],
    ['gpuem predict /dev/stdin < log', /both be standard input/],
    [`ln -s loop loop; ${FIT} in.csv --out loop`, /too many symbolic links/],
  ]) {
    it(`refuses "${line}"`, async () => {
      expect((await shell(line, 2)).stderr).to.match(message);
      expect(cli.read('log')).to.equal('old\n');
    });
  }

  it('writes to a named pipe, and twice to /dev/null', async () => {
    const outputs = '--out pipe --save /dev/null --plot /dev/null';
    await shell(`mkfifo pipe; exec 3<> pipe; ${FIT} in.csv ${outputs} && head -n 3 <&3 > log`);
    expect(cli.read('log')).to.equal(LABELLED);
  });

  it('writes through a link to a file that is not there yet', async () => {
    await shell(`ln -s later.csv link.csv; ${FIT} in.csv --out link.csv`);
    expect(lstatSync(cli.path('link.csv')).isSymbolicLink()).to.equal(true);
    expect(cli.read('later.csv')).to.equal(LABELLED);
  });

  it('keeps the mode of a file that it rewrites', async () => {
    chmodSync(cli.write('team.csv', 'old'), 0o664);
    await shell(`umask 077; ${FIT} in.csv --out team.csv`);
    expect(statSync(cli.path('team.csv')).mode & 0o777).to.equal(0o664);
  });

  it('keeps its owner and group', async function () {
    if (process.getuid() !== 0) this.skip();
    chownSync(cli.write('theirs.csv', 'old'), 1234, 5678);
    await shell(`${FIT} in.csv --out theirs.csv`);
    expect(statSync(cli.path('theirs.csv'))).to.include({ uid: 1234, gid: 5678 });
    expect(cli.read('theirs.csv')).to.equal(LABELLED);
  });

  it("writes align's files though standard output is closed", async () => {
    cli.write('corpus.txt', 'a ||| x\n');
    const running = cli.start('align -i corpus.txt -p - --out links.txt');
    running.child.stdout.destroy();
    await running.ended;
    expect(cli.read('links.txt')).to.match(/^(0-0)?\n$/);
  });
});
