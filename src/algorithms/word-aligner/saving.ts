import * as v from 'valibot';
import { roundUp, total } from '../../core/arrays.js';
import { LIMITS } from '../../core/limits.js';
import { checkSaved, type FitReport, FORMAT_VERSION, headerEntries } from '../saving.js';
import { Lexicon } from './lexicon.js';
import { directionsOf, eachShape, type OneWay } from './one-way.js';
import { type AlignerSettings, checkOptions, tensionSchema } from './options.js';
import { Vocabulary } from './vocabulary.js';

// A saved aligner is a row of little-endian arrays, each after its length as an Int32 and padded to
// four bytes: the header (JSON in UTF-16, which holds any string), then for each direction its row
// starts, targets (Uint16 if they fit) and probabilities, and for Model 2 its shapes and probabilities.

export interface Trained {
  readonly settings: AlignerSettings;
  readonly ways: readonly OneWay[];
  readonly fit: FitReport;
}

type Section = Uint16Array | Int32Array | Float32Array;

const fitsUint16 = ({ words }: Vocabulary): boolean => words.length <= 2 ** 16;

export function pack({ settings, ways, fit }: Trained): Uint8Array {
  const [{ lexicon: first, reverse }] = ways;
  const [source, target] = reverse
    ? [first.generated, first.given]
    : [first.given, first.generated];
  const header = JSON.stringify({
    format: 'gpu-em',
    version: FORMAT_VERSION,
    algorithm: 'WordAligner',
    options: { ...settings, backend: undefined },
    fit,
    source: source.words,
    target: target.words,
    tensions: ways.map(({ tension }) => tension),
  });
  const sections: Section[] = [
    new Uint16Array(header.length).map((_, at) => header.charCodeAt(at)),
  ];
  for (const { lexicon, positions } of ways) {
    const targets = fitsUint16(lexicon.generated)
      ? new Uint16Array(lexicon.targets)
      : lexicon.targets;
    sections.push(lexicon.rowStarts, targets, lexicon.probabilities);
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
    // A copy, which is aligned, and which the caller's bytes cannot change.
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

function readLexicon(reader: SectionReader, given: Vocabulary, generated: Vocabulary): Lexicon {
  const rowStarts = reader.next(Int32Array, 'rows');
  const targets = fitsUint16(generated)
    ? new Int32Array(reader.next(Uint16Array, 'words'))
    : reader.next(Int32Array, 'words');
  const ascends = rowStarts.every((start, row) =>
    row === 0 ? start === 0 : start >= rowStarts[row - 1],
  );
  need(
    ascends &&
      rowStarts.length === given.words.length + 2 &&
      rowStarts[rowStarts.length - 1] === targets.length,
    'rows',
  );
  need(
    targets.every((word) => word >= 0 && word < generated.words.length),
    'words',
  );
  return new Lexicon(given, generated, rowStarts, targets, reader.probabilities(targets.length));
}

export function unpack(bytes: Uint8Array, backend: AlignerSettings['backend']): Trained {
  const reader = new SectionReader(bytes);
  const text = Array.from(reader.next(Uint16Array, 'header'), (unit) =>
    String.fromCharCode(unit),
  ).join('');
  const words = v.array(v.string());
  const schema = v.strictObject({
    ...headerEntries(),
    source: words,
    target: words,
    tensions: v.array(tensionSchema()),
  });
  const header = checkSaved('WordAligner', schema, JSON.parse(text));
  const settings = checkOptions({ ...header.options, backend });
  const [source, target] = [new Vocabulary(header.source), new Vocabulary(header.target)];
  need(header.tensions.length === directionsOf(settings).length, 'tensions');
  const ways = directionsOf(settings).map((reverse, k): OneWay => {
    const lexicon = reverse
      ? readLexicon(reader, target, source)
      : readLexicon(reader, source, target);
    const way = { reverse, lexicon, tension: header.tensions[k] };
    if (settings.model !== 'ibm2') return way;
    const shapes = reader.next(Int32Array, 'shapes');
    need(
      shapes.every((length) => length > 0 && length <= LIMITS.tokens),
      'shapes',
    );
    const probabilities = reader.probabilities(eachShape(shapes, Number(settings.useNull)));
    return { ...way, positions: { shapes, probabilities } };
  });
  need(reader.finished, 'last bytes');
  return { settings, ways, fit: header.fit };
}
