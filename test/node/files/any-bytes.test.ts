import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import fc from 'fast-check';
import { GaussianMixture } from '../../../src/index.js';
import { openDataFile } from '../../../src/node/cli/data-files.js';
import { loadPredictor, Predictor } from '../../../src/node/cli/predictor.js';
import { CorpusFile, readGold } from '../../../src/node/files/corpus.js';
import { Input } from '../../../src/node/files/input.js';
import { Text } from '../../../src/node/files/text.js';
import { useFolder } from '../../support/command.js';
import { BLUE, jpegOf, pngOf, RED, withOrientation } from '../../support/pictures.js';
import { FORMS, HEADERLESS } from '../../support/table-forms.js';

const CORPUS = 'the house ||| la maison\nthe flower\tla fleur\n\nà ||| \n';
const PIECES = ['', ...'\n\r\t ,;|".-?0159ex{}[]'.split(''), 'NA', 'Total', '|||', 'null', 'e99'];

/** Random bytes, random runs of the characters that matter, and valid files with a few edits. */
function bytesLike(files) {
  const piece = fc.constantFrom(...PIECES);
  const inserted = fc.oneof(piece, piece, fc.uint8Array({ maxLength: 2 }));
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(0, 1, 1, 2, 8, 1000), inserted);
  const splice = (bytes, [place, removed, added]) => {
    const at = place % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, at), Buffer.from(added), bytes.subarray(at + removed)]);
  };
  const edited = fc
    .tuple(fc.constantFrom(...files), fc.array(edit, { minLength: 1, maxLength: 3 }))
    .map(([file, edits]) => edits.reduce(splice, Buffer.from(file)));
  return fc.oneof(fc.uint8Array(), fc.string({ unit: piece, size: 'medium' }), edited, edited);
}

describe('on any bytes, a result or an InputError comes from', () => {
  const folder = useFolder();
  const textOf = async (path) => Text.of(await Input.open(path));

  // Damaged text draws a warning about its encoding.
  const { error } = console;
  beforeEach(() => {
    console.error = () => {};
  });
  afterEach(() => {
    console.error = error;
  });

  async function holds(files, read) {
    const outcomes = new Set();
    const check = (bytes) =>
      read(folder.write('file', bytes)).then(
        () => void outcomes.add('read'),
        (thrown) => {
          if (thrown.name !== 'InputError') throw thrown;
          outcomes.add('refused');
        },
      );
    const numRuns = 100 * Number(process.env.RUNS ?? 1);
    await fc.assert(fc.asyncProperty(bytesLike(files), check), { seed: 1, numRuns });
    expect([...outcomes]).to.have.members(['read', 'refused']);
  }

  async function load(path, options = {}) {
    const source = await openDataFile(path, options);
    const { data, columns } = await source.load();
    expect(columns).to.equal(source.columns.length);
    expect(data.length).to.be.above(0);
    expect(data.every(Number.isFinite)).to.equal(true);
  }

  const tables = [HEADERLESS, ...Object.values(FORMS).map(([content]) => content)];
  for (const options of [
    {},
    { missing: 'drop', header: true },
    { header: false, columns: ['2'] },
  ]) {
    it(`the table reader, with ${JSON.stringify(options)}`, () =>
      holds(tables, (path) => load(path, options)));
  }

  it('the picture reader', () => {
    const palette = pngOf([1], [0], { palette: [BLUE, RED] });
    return holds([pngOf(RED, BLUE), palette, withOrientation(jpegOf(RED, BLUE), 6)], load);
  });

  it('the corpus reader', () =>
    holds([CORPUS, gzipSync(CORPUS)], async (path) => [
      ...(await CorpusFile.read(await textOf(path))).pairs(),
    ]));

  it('the reader of gold links', async () => {
    const corpus = await CorpusFile.read(await textOf(folder.write('corpus', CORPUS)));
    await holds(['0-0 1?1\n0-0 1p1\n'], async (path) => readGold(await textOf(path), corpus));
  });

  it('the reader of saved models', async () => {
    const rows = { data: Float64Array.of(0, 1, 2, 0, 9, 8, 7, 9), columns: 2 };
    const model = await new GaussianMixture({ covarianceType: 'diag' }).fit(rows);
    const saved = new Predictor(model, ['x', 'y'], { mean: [1.5, 2.5], scale: [3.5, 4.5] });
    await holds([JSON.stringify(saved), JSON.stringify(model)], async (path) => {
      const clustering = await loadPredictor(path, 'cpu');
      const { probabilities } = await clustering.assign(rows, 0);
      expect([...probabilities, ...clustering.centers.flat()].some(Number.isNaN)).to.equal(false);
    });
  });
});
