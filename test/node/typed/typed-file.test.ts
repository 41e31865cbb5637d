import { expect } from 'chai';
import { shardName } from '../../../src/node/cli/shards.js';
import { cellsOf, useFolder } from '../../support/command.js';
import { expectClose, expectRejection } from '../../support/expect.js';
import { runHere } from '../../support/in-process.js';
import { FORMATS, readTable, VECTORS } from '../../support/typed-files.js';

const VECTOR_FILES = ['npy', 'parquet', 'arrow', 'jsonl'].map(
  (ending) => `test/fixtures/files/vectors.${ending}`,
);

describe('the commands on typed tables', () => {
  const folder = useFolder();
  const recordsOf = (text) =>
    text
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
  const expectEvenRowsTogether = (labels) =>
    expect(labels).to.deep.equal(Array.from({ length: 20 }, (_, row) => (labels[0] + row) % 2));

  for (const path of VECTOR_FILES) {
    it(`fits ${path} in memory and as a stream, and predicts it`, async () => {
      const [out, model] = [folder.path('out.jsonl'), folder.path('model.json')];
      const labels = () => recordsOf(folder.read('out.jsonl')).map(({ cluster }) => cluster);
      const centers = [];
      for (const way of ['', ' --stream']) {
        const { stdout } = await runHere(`kmeans ${path} -k 2 --out ${out} --save ${model}${way}`);
        expect(stdout).to.contain('20 rows × 8 columns');
        expectEvenRowsTogether(labels());
        centers.push(
          JSON.parse(folder.read('model.json')).model.parameters.centers.toSorted(
            (a, b) => a[0] - b[0],
          ),
        );
      }
      expectClose(centers[1], centers[0], 1e-9);
      // An array has no names, so any of these models reads it by the order of its columns.
      for (const other of [path, VECTOR_FILES[0]]) {
        await runHere(`predict ${model} ${other} --out ${out}`);
        expectEvenRowsTogether(labels());
      }
      expect(shardName(path)).to.equal('vectors');
    });
  }

  for (const ending of ['parquet', 'feather']) {
    it(`keeps every column of a .${ending}`, async () => {
      const fit = `kmeans ${FORMATS}/types.${ending} -k 1 --missing drop --out`;
      await runHere(`${fit} ${folder.path('out.jsonl')}`);
      expect(folder.read('out.jsonl').split('\n')[0]).to.equal(
        '{"id":4611686018427387905,"half":0.5,"single":0.1,"price":1.25,"name":"=é","flag":true,' +
          '"when":"2020-01-02T03:04:05.000Z","tags":["a"],"meta":{"page":1,"by":"x"},' +
          '"embedding":[1,2],"cluster":0,"probability":1}',
      );
      expect((await runHere(`${fit} -`)).stdout.split('\n').slice(0, 3)).to.deep.equal([
        'id,half,single,price,name,flag,when,tags,meta,embedding,cluster,probability',
        `4611686018427387905,0.5,0.1,1.25,'=é,true,2020-01-02T03:04:05.000Z,"[""a""]",` +
          '"{""page"":1,""by"":""x""}","[1,2]",0,1',
        ',,,,,,,,,,,',
      ]);
    });
  }

  it('writes JSON as JSON, with its long IDs and without the keys that it lacked', async () => {
    const path = folder.write(
      'in.jsonl',
      '{"id":12345678901234567891,"v":[1],"cluster":"a"}\n{"v":[2]}\n',
    );
    expect((await runHere(`kmeans ${path} -k 1 --out -`)).stdout).to.equal(
      '{"id":12345678901234567891,"v":[1],"cluster":"a","cluster_2":0,"probability":1}\n' +
        '{"v":[2],"cluster_2":0,"probability":1}\n',
    );
  });

  it('writes an array as a table that reads back the same', async () => {
    await runHere(`gmm ${FORMATS}/fortran.npy --scores --out ${folder.path('out.tsv')}`);
    expect(cellsOf(folder.read('out.tsv'), '\t')[0].slice(2)).to.deep.equal([
      'column3',
      'cluster',
      'probability',
      'log_density',
    ]);
    expect((await readTable(folder.path('out.tsv'))).rows).to.deep.equal(VECTORS);
  });

  it('fills in the missing items of a list', async () => {
    const lists = [...VECTORS.map(([x, y]) => [x, y]), [4, null], null];
    const path = folder.write('holes.json', JSON.stringify(lists.map((v) => ({ v }))));
    const records = recordsOf((await runHere(`gmm ${path} --missing impute --out -`)).stdout);
    expectClose(
      records.slice(-2).map(({ v }) => v),
      [4, 4.5, 5.5, 6],
      1e-4,
    );
  });

  it('refuses an output whose name promises another format', async () => {
    const refuses = (path, out, message) =>
      expectRejection(runHere(`kmeans ${path} --out ${folder.path(out)}`), 'InputError', message);
    await refuses(VECTOR_FILES[0], 'a.npy', /Name it \.csv, \.tsv or \.jsonl/);
    await refuses(folder.write('a.csv', 'x\n1.5\n'), 'a.jsonl', /Name it \.csv or \.tsv/);
  });
});
