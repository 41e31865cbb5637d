import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import * as library from '../../../src/index.js';
import { expectClose } from '../../support/expect.js';

const FOLDER = 'test/fixtures/saved';
const { rows, pairs, models } = JSON.parse(readFileSync(`${FOLDER}/expected.json`, 'utf8'));

/** A property's value, or a method's result, as plain arrays. */
async function resultOf(model, name) {
  const input = model instanceof library.WordAligner ? pairs : rows;
  const result = typeof model[name] === 'function' ? await model[name](input) : model[name];
  return result.to2DArray?.() ?? (ArrayBuffer.isView(result) ? Array.from(result) : result);
}

/** The paths to every value in a JSON document. */
function pathsIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [
    [key],
    ...pathsIn(value[key]).map((path) => [key, ...path]),
  ]);
}

function withValue(text, path, value) {
  const edited = JSON.parse(text);
  path.slice(0, -1).reduce((parent, key) => parent[key], edited)[path.at(-1)] = value;
  return JSON.stringify(edited);
}

function damagesOf(bytes, isText) {
  const place = fc.nat(bytes.length - 1);
  const overwrite = (edits) => {
    const copy = Buffer.from(bytes);
    for (const [at, byte] of edits) copy[at] = byte;
    return copy;
  };
  const raw = fc.oneof(
    fc.uint8Array().map((values) => Buffer.from(values)),
    place.map((end) => bytes.subarray(0, end)),
    fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 3 }).map(overwrite),
  );
  if (!isText) return raw;
  const values = fc.oneof(fc.double(), fc.integer({ min: -1, max: 4 }), fc.jsonValue());
  const edited = fc
    .tuple(fc.constantFrom(...pathsIn(JSON.parse(bytes))), fc.option(values, { nil: undefined }))
    .map(([path, value]) => withValue(bytes, path, value));
  return fc.oneof(raw.map(String), edited);
}

for (const [file, results] of Object.entries(models)) {
  describe(`the saved model ${file}`, () => {
    const Model = Reflect.get(library, file.match(/\/([A-Za-z]+)/)[1]);
    const bytes = readFileSync(`${FOLDER}/${file}`);
    const isText = file.endsWith('.json');

    it('gives the results that it gave when it was saved', async () => {
      const model = Model.load(isText ? String(bytes) : bytes);
      for (const [name, expected] of Object.entries(results)) {
        expectClose([await resultOf(model, name)].flat(3), [expected].flat(3), 1e-9);
      }
    });

    it('after any damage, is refused with an InputError or gives no NaN', () => {
      const check = async (damaged) => {
        let model;
        try {
          model = Model.load(damaged);
        } catch (error) {
          return void expect(error).to.be.instanceOf(library.InputError);
        }
        for (const name of Object.keys(results)) {
          expect([await resultOf(model, name)].flat(3).some(Number.isNaN), name).to.equal(false);
        }
      };
      const numRuns = 150 * Number(process.env.RUNS ?? 1);
      return fc.assert(fc.asyncProperty(damagesOf(bytes, isText), check), { seed: 1, numRuns });
    });
  });
}
