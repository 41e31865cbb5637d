import * as v from 'valibot';
import type { Level } from '../../core/levels.js';
import type { Schema } from '../../core/schema.js';
import {
  type Frame,
  floats,
  LIMITS,
  SPHERES,
  type Survey,
  schema as schemas,
  type View,
} from '../library.js';

/** The messages between drivers and workers. */

/** Raised whenever a message changes. */
export const PROTOCOL = 4;

/** Throws an error that says where the message is wrong, and quotes none of it. */
export function decode<Value>(schema: Schema<Value>, message: unknown): Value {
  const result = v.safeParse(schema, message, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const isUnknownKey = issue.expected === 'never';
  throw new Error(isUnknownKey ? 'an unknown field' : `a wrong ${v.getDotPath(issue) ?? 'shape'}`);
}

export function frameSchema(columns: number): Schema<Frame> {
  return v.strictObject({
    origin: floats(columns),
    unit: floats(columns, (unit) => unit > 0 && unit < Infinity),
    tooWide: v.optional(v.boolean()),
    farColumn: v.optional(schemas.wholeNumber(0, columns - 1)),
  });
}

/** What a worker says of a shard. */
export interface Description extends Survey {
  /** Of its rows, weights and column names. */
  readonly digest: string;
  readonly columnNames?: readonly string[];
  /** Whether those are the keys of records. */
  readonly isKeyed?: boolean;
  /** For each column, its levels that are not numbers. */
  readonly levels?: readonly (readonly Level[])[];
}

const digest = v.pipe(v.string(), v.regex(/^[\da-f]{64}$/));

const sphere = v.optional(v.picklist(SPHERES));

const levels = v.pipe(
  v.array(v.union([v.string(), v.pipe(v.number(), v.finite()), v.boolean()])),
  v.maxLength(LIMITS.columns + 1),
);

const categories = v.optional(
  v.pipe(
    v.array(v.strictObject({ name: v.string(), column: schemas.wholeNumber(0), levels })),
    v.check((all) => all.reduce((sum, one) => sum + one.levels.length, 0) <= LIMITS.columns),
  ),
);

export const descriptionSchema: Schema<Description> = v.pipe(
  v.looseObject({ summary: v.looseObject({ columns: schemas.wholeNumber(1, LIMITS.columns) }) }),
  v.lazy((message) => {
    const { columns } = (message as Survey).summary;
    return v.strictObject({
      digest,
      columnNames: v.optional(v.pipe(v.array(v.string()), v.length(columns))),
      isKeyed: v.optional(v.boolean()),
      levels: v.optional(v.array(levels)),
      frame: frameSchema(columns),
      summary: v.strictObject({
        rows: schemas.wholeNumber(1),
        columns: v.literal(columns),
        sphere,
        categories,
        weightedRows: schemas.wholeNumber(1),
        totalWeight: v.pipe(v.number(), v.finite(), v.gtValue(0)),
        mean: floats(columns),
        variance: floats(columns, (variance) => variance >= 0 && variance < Infinity),
        observed: v.optional(floats(columns, (weight) => weight >= 0 && weight < Infinity)),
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

/** Without an order, it asks for the shard's description. With a view, of the rows as that shows them. */
export interface ShardRequest {
  readonly view?: View;
  readonly order?: Order;
}

const finite = v.pipe(v.number(), v.finite());

const viewSchema: Schema<View> = v.strictObject({
  picked: v.optional(
    v.pipe(v.array(schemas.wholeNumber(0)), v.minLength(1), v.maxLength(LIMITS.columns)),
  ),
  categories,
  scaling: v.optional(
    v.strictObject({ mean: v.array(finite), scale: v.array(v.pipe(finite, v.gtValue(0))) }),
  ),
  sphere,
  allowsGaps: v.optional(v.boolean()),
});

export const requestSchema: Schema<ShardRequest> = v.strictObject({
  protocol: v.literal(PROTOCOL),
  view: v.optional(viewSchema),
  order: v.optional(
    v.strictObject({
      question: v.string(),
      digest,
      frame: v.unknown(),
      job: v.optional(v.unknown()),
    }),
  ),
});

/** A job's data: a packed request, the id of its attachment, and that of the mailbox to reply to. */
export interface Envelope {
  readonly message: unknown;
  readonly attachment?: string;
  readonly mailbox: string;
}

const uuid = v.pipe(v.string(), v.uuid());

const envelopeSchema: Schema<Envelope> = v.strictObject({
  message: v.unknown(),
  attachment: v.optional(uuid),
  mailbox: uuid,
});

export function isEnvelope(data: unknown): data is Envelope {
  return v.is(envelopeSchema, data);
}

export interface Answered<Answer> {
  /** What ran it, and whether that rounds to float32. */
  readonly backend: string;
  readonly float32: boolean;
  readonly answer: Answer;
}

/** An error is a reply like any other, because BullMQ would store a thrown one's stack, with its paths. */
export type Reply<Answer> =
  Answered<Answer> | { readonly error: string; readonly isInput: boolean };

const backend = v.pipe(v.string(), v.regex(/^[a-z\d]+(\+[a-z\d]+)*$/));

export function replySchema<Answer>(answer: Schema<Answer>): Schema<Reply<Answer>> {
  return v.lazy((reply) =>
    'error' in Object(reply)
      ? v.strictObject({ error: v.string(), isInput: v.boolean() })
      : v.strictObject({ backend, float32: v.boolean(), answer }),
  ) as Schema<Reply<Answer>>;
}
