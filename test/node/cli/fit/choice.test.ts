import { expect } from 'chai';
import { Command } from 'commander';
import { KMeans } from '../../../../src/index.js';
import { addFit } from '../../../../src/node/cli/fit/command.js';
import { METHODS } from '../../../../src/node/cli/methods.js';
import { csvOf, useFolder } from '../../../support/command.js';
import { blobs } from '../../../support/data.js';
import { expectClose, expectRejection } from '../../../support/expect.js';
import { ROWS } from '../../../support/flowers.js';
import { runHere } from '../../../support/in-process.js';

describe('the command, on a range of k', () => {
  const folder = useFolder();
  const chosen = ({ stdout }) => /^ *(\d+) .*<- (.*)$/m.exec(stdout).slice(1);

  it('ranks by its own criterion, or by --criterion', async () => {
    // Three groups, of which two are neighbours.
    const rows = blobs({ rows: 90, columns: 2, groups: 1 }).data.map(([x, y], i) => [
      x + [0, 8, 60][i % 3],
      y,
    ]);
    const file = folder.write('near.csv', csvOf(rows));
    for (const [line, ...expected] of [
      ['kmeans', '3', 'highest Calinski-Harabasz'],
      ['kmeans --criterion silhouette', '2', 'highest silhouette'],
      ['kmeans --criterion davies-bouldin', '2', 'lowest Davies-Bouldin'],
      ['cmeans', '2', 'lowest Xie-Beni'],
      ['cmeans --criterion calinskiHarabasz', '3', 'highest Calinski-Harabasz'],
    ]) {
      const printed = await runHere(`${line} ${file} -k 1-3`);
      expect(chosen(printed), line).to.deep.equal(expected);
      expect(printed.stdout).to.match(/^k .* silhouette/m);
    }
  });

  it('keeps the best of several starts', async () => {
    const { data } = blobs({ rows: 200, columns: 2, groups: 12 });
    const file = folder.write('many.csv', csvOf(data));
    const inertiaOf = async (nInit) =>
      (await new KMeans({ nClusters: 9, nInit }).fit(data)).inertia;
    expect(await inertiaOf(10)).to.be.below(0.99 * (await inertiaOf(1)));
    const { stdout } = await runHere(`kmeans ${file} -k 8,9`);
    expectClose(Number(/^9 +([\d.]+)/m.exec(stdout)[1]), await inertiaOf(10), 1e-5);
  });
});

describe('the command, on a column that numbers the rows', () => {
  const folder = useFolder();
  const warningFor = async (name, valueOf, flags = '') => {
    const table = [[name, 'x'], ...ROWS.map(([x], row) => [valueOf(row), x])];
    const file = folder.write('rows.csv', csvOf(table));
    const { stderr } = await runHere(`kmeans ${file} -k 2 --standardize${flags}`);
    return /--exclude (\S+)\./.exec(stderr)?.[1];
  };
  const shuffled = (row) => (row * 119) % 307;

  it('warns if it is named or ordered like an identifier', async () => {
    expect(await warningFor('customerID', shuffled)).to.equal('customerID');
    expect(await warningFor('ticket', (row) => 1000 + 3 * row, ' --stream')).to.equal('ticket');
  });

  it('is quiet for measurements, and for a column that was asked for', async () => {
    expect(await warningFor('paid', shuffled)).to.equal(undefined);
    expect(await warningFor('shop_id', (row) => row % 299)).to.equal(undefined);
    expect(await warningFor('time', (row) => row / 2)).to.equal(undefined);
    expect(await warningFor('id', shuffled, ' --columns id,x')).to.equal(undefined);
  });
});

describe("a command's help", () => {
  const program = new Command();
  for (const method of METHODS) addFit(program, method);
  const offering = (word) =>
    program.commands.filter((one) => one.helpInformation().includes(word)).map((one) => one.name());

  it('lists only what that command can do', async () => {
    expect(offering('impute')).to.deep.equal(['gmm']);
    expect(offering('xieBeni')).to.deep.equal(['cmeans']);
    expect(offering('--n-init')).to.deep.equal(['gmm', 'cmeans', 'kmeans']);
    await expectRejection(runHere('kmeans --missing impute'), 'InputError', /Gaussian mixture/);
  });
});
