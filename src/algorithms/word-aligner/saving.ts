import * as v from 'valibot';
import { range, roundUp, total } from '../../core/arrays.js';
import { checkSaved, type FitReport, headerEntries } from '../shared/saving.js';
import { MAX_TOKENS } from './corpus/limits.js';
import { Vocabulary } from './corpus/vocabulary.js';
import { JUMPS, LEAST_JUMP } from './models/jumps.js';
import { Lexicon } from './models/lexicon.js';
import { type AlignmentModel, eachShape, isJoint, runsOf, wordsOf } from './models/parameters.js';
import {
  type AlignerSettings,
  checkOptions,
  isHmm,
  tensionSchema,
  type WordAlignerOptions,
} from './options.js';

// A saved aligner is a row of little-endian arrays, each after its length as an Int32 and padded to
// four bytes: the header (JSON in UTF-16, which holds any string), then for each run of EM its row
// starts, columns (Uint16 if they fit) and each direction's probabilities, and for Model 2 its shapes
// and probabilities. `'best'` has its counts in place of the second direction's probabilities.

export interface SavedAligner {
  readonly settings: AlignerSettings;
  readonly runs: readonly AlignmentModel[];
  readonly fit: FitReport;
}

type Section = Uint16Array | Int32Array | Float32Array;

const fitsUint16 = ({ words }: Vocabulary): boolean => words.length < 2 ** 16;

export function pack({ settings, runs, fit }: SavedAligner): Uint8Array {
  const [{ reverse }] = runs;
  const [source, target] = wordsOf(runs[0]);
  const header = JSON.stringify({
    format: 'gpu-em',
    version: 1,
    algorithm: 'WordAligner',
    options: { ...settings, backend: undefined },
    fit,
    source,
    target,
    tensions: runs.map(({ tension }) => tension),
    frequencies: reverse ? runs[0].frequencies?.slice().reverse() : runs[0].frequencies,
    jumps: runs[0].jumps?.map((weights) => Array.from(weights)),
  });
  const sections: Section[] = [
    new Uint16Array(header.length).map((_, at) => header.charCodeAt(at)),
  ];
  for (const { lexicon, positions } of runs) {
    const { rowStarts, columnOf, probabilities, counts } = lexicon.table;
    const columns = fitsUint16(lexicon.generated) ? new Uint16Array(columnOf) : columnOf;
    sections.push(rowStarts, columns, ...probabilities);
    if (counts) sections.push(counts);
    if (positions) sections.push(positions.shapes, positions.probabilities);
  }
  const sizes = sections.map(({ byteLength }) => 4 + roundUp(byteLength, 4));
  const bytes = new Uint8Array(total(sizes));
  sections.forEach(({ buffer, byteOffset, byteLength, length }, k) => {
    const start = total(sizes.slice(0, k));
    new DataView(bytes.buffer).setInt32(start, length, true);
    bytes.set(new Uint8Array(buffer, byteOffset, byteLength), start + 4);
  });
  return bytes;
}

function need(condition: boolean, what: string): void {
  if (!condition) throw new Error(`It is cut short or damaged, in its ${what}.`);
}

class SectionReader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get finished(): boolean {
    return this.at === this.bytes.length;
  }

  next<Values>(
    Type: { new (buffer: ArrayBuffer): Values; BYTES_PER_ELEMENT: number },
    what: string,
  ): Values {
    const { bytes } = this;
    const start = this.at + 4;
    need(start <= bytes.length, what);
    const size =
      new DataView(bytes.buffer, bytes.byteOffset).getUint32(this.at, true) *
      Type.BYTES_PER_ELEMENT;
    need(start + size <= bytes.length, what);
    this.at = start + roundUp(size, 4);
    // The values are copied, which aligns them and keeps them safe from changes to the bytes.
    return new Type(new Uint8Array(bytes.subarray(start, start + size)).buffer);
  }

  probabilities(length: number): Float32Array {
    const values = this.next(Float32Array, 'probabilities');
    need(
      values.length === length && values.every((value) => value > 1e-19 && value < 1.01),
      'probabilities',
    );
    return values;
  }
}

function readLexicon(
  reader: SectionReader,
  given: Vocabulary,
  generated: Vocabulary,
  settings: AlignerSettings,
): Lexicon {
  const rowStarts = reader.next(Int32Array, 'rows');
  const columnOf = fitsUint16(generated)
    ? new Int32Array(reader.next(Uint16Array, 'words'))
    : reader.next(Int32Array, 'words');
  const ascends = rowStarts.every((start, row) =>
    row === 0 ? start === 0 : start >= rowStarts[row - 1],
  );
  need(
    ascends &&
      rowStarts.length === given.words.length + 2 &&
      rowStarts[rowStarts.length - 1] === columnOf.length,
    'rows',
  );
  for (let row = 0; row <= given.words.length; row++) {
    for (let entry = rowStarts[row]; entry < rowStarts[row + 1]; entry++) {
      const last = entry > rowStarts[row] ? columnOf[entry - 1] : -1;
      need(columnOf[entry] > last && columnOf[entry] <= generated.words.length, 'words');
    }
  }
  const isBest = settings.model === 'best';
  const directions = isJoint(settings) && !isBest ? 2 : 1;
  const probabilities = range(directions).map(() => reader.probabilities(columnOf.length));
  const counts = isBest ? reader.next(Float32Array, 'counts') : undefined;
  const isCount = (count: number): boolean => count >= 0 && count < Infinity;
  need(!counts || (counts.length === columnOf.length && counts.every(isCount)), 'counts');
  return new Lexicon(given, generated, { rowStarts, columnOf, probabilities, counts });
}

export function unpack(bytes: Uint8Array, options: WordAlignerOptions): SavedAligner {
  const reader = new SectionReader(bytes);
  const text = Array.from(reader.next(Uint16Array, 'header'), (unit) =>
    String.fromCharCode(unit),
  ).join('');
  const words = v.array(v.string());
  const weight = v.pipe(v.number(), v.minValue(LEAST_JUMP), v.maxValue(1));
  const schema = v.strictObject({
    ...headerEntries(),
    source: words,
    target: words,
    tensions: v.array(tensionSchema()),
    frequencies: v.optional(v.array(v.array(v.pipe(v.number(), v.minValue(0))))),
    jumps: v.optional(v.array(v.pipe(v.array(weight), v.length(JUMPS)))),
  });
  const header = checkSaved('WordAligner', schema, JSON.parse(text));
  const settings = checkOptions({ ...header.options, ...options });
  const [source, target] = [new Vocabulary(header.source), new Vocabulary(header.target)];
  need(header.tensions.length === runsOf(settings).length, 'tensions');
  const directions = isJoint(settings) ? 2 : 1;
  const jumps = header.jumps?.map((weights) => new Float64Array(weights));
  need(jumps?.length === (isHmm(settings) ? directions : undefined), 'jumps');
  const seen = header.frequencies;
  const fits = ({ words: { length } }: Vocabulary, side: number): boolean =>
    seen?.[side]?.length === length + 1;
  need(!seen || [source, target].every(fits), 'frequencies');
  const runs = runsOf(settings).map((reverse, k): AlignmentModel => {
    const lexicon = reverse
      ? readLexicon(reader, target, source, settings)
      : readLexicon(reader, source, target, settings);
    const frequencies = reverse ? seen?.slice().reverse() : seen;
    const run = { reverse, lexicon, tension: header.tensions[k], jumps, frequencies };
    if (settings.model !== 'ibm2') return run;
    const shapes = reader.next(Int32Array, 'shapes');
    need(
      shapes.every((length) => length > 0 && length <= MAX_TOKENS),
      'shapes',
    );
    const probabilities = reader.probabilities(eachShape(shapes, Number(settings.useNull)));
    return { ...run, positions: { shapes, probabilities } };
  });
  need(reader.finished, 'last bytes');
  return { settings, runs, fit: header.fit };
}
