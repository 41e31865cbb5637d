import * as v from 'valibot';
import { type Frame, LIMITS, type Survey } from '../library.js';

/** The messages between drivers and workers: JSON, with arrays of floats as base64 to keep their bits. */

/** Raised whenever a message changes. */
export const PROTOCOL = 1;

export type Schema<Value> = v.GenericSchema<unknown, Value>;

export function encode(value: unknown): unknown {
  if (value instanceof Float64Array) {
    return Buffer.from(value.buffer, value.byteOffset, value.byteLength).toString('base64');
  }
  if (Array.isArray(value)) return value.map(encode);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, encode(item)]));
}

/** Throws an error that says where the message is wrong, and quotes none of it. */
export function decode<Value>(schema: Schema<Value>, message: unknown): Value {
  const result = v.safeParse(schema, message, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const isUnknownKey = issue.expected === 'never';
  throw new Error(isUnknownKey ? 'an unknown field' : `a wrong ${v.getDotPath(issue) ?? 'shape'}`);
}

/** Finite numbers, unless `isAllowed` says otherwise. Without a `length`, any number of them. */
export function floats(
  length?: number,
  isAllowed: (value: number) => boolean = Number.isFinite,
): Schema<Float64Array> {
  return v.pipe(
    v.string(),
    v.transform((text) => Buffer.from(text, 'base64')),
    v.check((bytes) => bytes.length % 8 === 0 && (length ?? bytes.length / 8) === bytes.length / 8),
    // A copy, since a Buffer need not be aligned.
    v.transform((bytes) => new Float64Array(new Uint8Array(bytes).buffer)),
    v.check((values) => values.every((value) => isAllowed(value))),
  );
}

export function whole(least: number, most = Number.MAX_SAFE_INTEGER): Schema<number> {
  return v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
}

export const nonNegative: Schema<number> = v.pipe(v.number(), v.finite(), v.minValue(0));

/** A schema that depends on one of the message's own numbers, which is checked first. */
export function sizedBy<Value>(
  field: string,
  most: number,
  schemaOf: (size: number) => Schema<Value>,
): Schema<Value> {
  const size = v.looseObject({ [field]: whole(1, most) });
  return v.lazy((message) =>
    v.is(size, message) ? schemaOf(Number(message[field])) : size,
  ) as Schema<Value>;
}

export function frameSchema(columns: number): Schema<Frame> {
  return v.strictObject({
    origin: floats(columns),
    unit: floats(columns, (unit) => unit > 0 && unit < Infinity),
    tooWide: v.optional(v.boolean()),
    farColumn: v.optional(whole(0, columns - 1)),
  });
}

/** What a worker says of a shard. */
export interface Description extends Survey {
  /** Of its rows, weights and column names. */
  readonly digest: string;
  readonly columnNames?: readonly string[];
}

const digest = v.pipe(v.string(), v.regex(/^[\da-f]{64}$/));

export const descriptionSchema: Schema<Description> = v.pipe(
  v.looseObject({ summary: v.looseObject({ columns: whole(1, LIMITS.columns) }) }),
  v.lazy((message) => {
    const { columns } = (message as Survey).summary;
    return v.strictObject({
      digest,
      columnNames: v.optional(v.pipe(v.array(v.string()), v.length(columns))),
      frame: frameSchema(columns),
      summary: v.strictObject({
        rows: whole(1),
        columns: v.literal(columns),
        weightedRows: whole(1),
        totalWeight: v.pipe(v.number(), v.finite(), v.gtValue(0)),
        mean: floats(columns),
        variance: floats(columns, (variance) => variance >= 0 && variance < Infinity),
      }),
    });
  }),
) as Schema<Description>;

/** A question about the rows with this digest, which are to be held in this frame. */
export interface Order {
  readonly question: string;
  readonly digest: string;
  readonly frame: unknown;
  readonly job?: unknown;
}

/** Without an order, it asks for the shard's description. */
export const requestSchema: Schema<{ order?: Order }> = v.strictObject({
  protocol: v.literal(PROTOCOL),
  order: v.optional(
    v.strictObject({
      question: v.string(),
      digest,
      frame: v.unknown(),
      job: v.optional(v.unknown()),
    }),
  ),
});

export interface Answered<Answer> {
  /** What ran it. */
  readonly backend: string;
  readonly answer: Answer;
}

/** An error is a reply like any other, because BullMQ would store a thrown one's stack, with its paths. */
export type Reply<Answer> =
  Answered<Answer> | { readonly error: string; readonly isInput: boolean };

export function replySchema<Answer>(answer: Schema<Answer>): Schema<Reply<Answer>> {
  const backend = v.pipe(v.string(), v.regex(/^[a-z\d]+(\+[a-z\d]+)*$/));
  return v.lazy((reply) =>
    'error' in Object(reply)
      ? v.strictObject({ error: v.string(), isInput: v.boolean() })
      : v.strictObject({ backend, answer }),
  ) as Schema<Reply<Answer>>;
}
