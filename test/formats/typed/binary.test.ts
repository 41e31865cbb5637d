import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { dump } from 'npyjs';
import { formatOf } from '../../../src/formats/typed/formats.js';
import { useFolder } from '../../support/command.js';
import { expectRejection } from '../../support/expect.js';
import { FORMATS, readTable, VECTORS } from '../../support/typed-files.js';

describe('the binary tables', () => {
  const folder = useFolder();
  const bytesOf = (name) => readFileSync(`${FORMATS}/${name}`);
  const read = (name, options) => readTable(`${FORMATS}/${name}`, options);
  const refuses = (bytes, message, name = 'copy') =>
    expectRejection(readTable(folder.write(name, bytes)), 'InputError', message);
  const npyOf = (data, shape) => Buffer.from(dump(data, shape));

  const SINGLES = [
    ...['float16.npy', 'fortran.npy', 'fixed-version-2.parquet', 'half.parquet'],
    ...['none', 'snappy', 'gzip', 'brotli', 'zstd', 'lz4'].map((codec) => `${codec}.parquet`),
    ...['uncompressed', 'lz4', 'zstd', 'fixed', 'half'].map((kind) => `${kind}.feather`),
  ];
  const DOUBLES = ['big-endian.npy', 'version-2.npy', 'flat.parquet', 'stream.arrows'];
  for (const name of [...SINGLES, ...DOUBLES]) {
    it(`reads ${name}`, async () => {
      const { rows, data } = await read(name);
      expect(rows).to.deep.equal(VECTORS);
      expect(data).to.be.instanceOf(SINGLES.includes(name) ? Float32Array : Float64Array);
    });
  }

  for (const name of ['version-2.npy', 'snappy.parquet', 'lz4.feather']) {
    it(`knows ${name} gzipped and by another name, and refuses it cut anywhere`, async () => {
      const bytes = bytesOf(name);
      expect((await readTable(folder.write('copy', gzipSync(bytes)))).rows).to.deep.equal(VECTORS);
      for (const length of [9, 70, bytes.length >> 1, bytes.length - 8, bytes.length - 1]) {
        await refuses(bytes.subarray(0, length), /^Cannot read .*copy as .*(cut short|claims)/);
      }
    });
  }

  for (const ending of ['parquet', 'feather']) {
    it(`leaves pandas' index out of a .${ending}`, async () => {
      const { rows, omissions } = await read(`indexed.${ending}`);
      expect([rows, omissions]).to.deep.equal([VECTORS, ['__index_level_0__ (row numbers)']]);
    });

    it(`leaves out a named index and the times that pandas notes in a .${ending}`, async () => {
      const { rows, omissions } = await read(`noted.${ending}`);
      expect(rows).to.deep.equal(VECTORS);
      expect(omissions.join(', ')).to.equal(
        "month (times), wait (times), customer (pandas' index)",
      );
    });

    it(`knows the types and nulls of a .${ending}`, async () => {
      const name = `types.${ending}`;
      await expectRejection(read(name), 'InputError', /row 2: embedding\[0\] is missing/);
      expect((await read(name, { missing: 'drop' })).rows).to.deep.equal([[1, 2]]);
      const { rows, omissions } = await read(name, { missing: 'drop', exclude: ['embedding'] });
      expect(rows).to.deep.equal([
        [2 ** 62, 0.5, Math.fround(0.1), 1.25],
        [3, 1.5, 2.5, -3.5],
      ]);
      expect(omissions.join(', ')).to.equal(
        'name (text), flag (true or false), when (times), tags (nested), meta (nested), 1 row with missing cells',
      );
      const chosen = (column) => read(name, { missing: 'drop', columns: [column] });
      expect((await chosen('flag')).rows).to.deep.equal([[1], [0]]);
      await expectRejection(
        chosen('name'),
        'InputError',
        /row 1: name is "=é", which is not a number/,
      );
      await expectRejection(chosen('when'), 'InputError', /row 1: when is a date/);
    });
  }

  it('reads an LZ4 frame of several blocks', async () => {
    const { data } = await read('long-lz4.feather');
    expect([...data]).to.deep.equal(Array.from({ length: 20_000 }, (_, row) => row % 7));
  });

  it('reads an array of whole numbers, or of one axis', async () => {
    expect((await read('doubled-int64.npy')).rows[3]).to.deep.equal([6, 7, -6]);
    expect((await read('one-column.npy')).rows).to.deep.equal(VECTORS.map(([x]) => [x]));
  });

  it('reads a large float32 array in pieces, whole or by its columns', async () => {
    const numbers = new Float32Array(1100 * 1000).map((_, at) => at);
    const path = folder.write('large.npy', npyOf(numbers, [1100, 1000]));
    const { data } = await readTable(path);
    expect(data instanceof Float32Array && data.every((value, at) => value === at)).to.equal(true);
    expect((await readTable(path, { columns: ['3', '1'] })).rows[1099]).to.deep.equal([
      1099002, 1099000,
    ]);
    await refuses(npyOf(numbers.fill(NaN, -1), [1100, 1000]), /row 1100: column1000 is missing/);
  });

  it('finds the marks of --na in an array, and refuses infinity', async () => {
    const path = folder.write('marks.npy', npyOf(Float32Array.of(1, -99.9, 3), [3]));
    await expectRejection(
      readTable(path, { na: ['-99.9'] }),
      'InputError',
      /row 2: column1 is missing/,
    );
    expect((await readTable(path, { na: ['-99.9'], missing: 'drop' })).rows).to.deep.equal([
      [1],
      [3],
    ]);
    await refuses(npyOf(Float32Array.of(1, Infinity), [2]), /row 2: column1 is "Infinity"/);
  });

  it('says what else is wrong with a file', async () => {
    await refuses(bytesOf('three-axes.npy'), /shape 2 × 6 × 3\. Reshape/);
    await refuses(bytesOf('objects.npy'), /not real numbers/);
    await refuses(
      npyOf(new Float32Array(2), [1e9, 128]),
      /claims 512000000000 bytes .* but 8 follow/,
    );
    await refuses(npyOf(new Float32Array(0), [0, 3]), /has no rows/);
    await refuses(Buffer.from('FEA1\0\0\0\0FEA1'), /Feather of version 1/);
    await refuses('PK\x03\x04', /Unzip it/, 'a.npz');
    await refuses(Buffer.alloc(99), /a\.parquet as Parquet/, 'a.parquet');
  });

  it('takes no text table for another format by its first cell', () => {
    expect(formatOf('rows', Buffer.from('PAR1\tPAR2\n1\t2\n'))).to.equal(undefined);
    expect(formatOf('a.tsv', Buffer.from('{"a":1}\t2\n'))).to.equal(undefined);
    expect(formatOf('a.json', Buffer.from('x,y\n1,2\n'))).to.equal(undefined);
  });
});
