import type { Redis } from 'ioredis';
import { hasAttachment, type Packed, unpack } from './packing.js';
import { allOf, LIFETIME_SECONDS } from './redis.js';

/** The attachments of one job, in a hash beside it. */
export class Attachments {
  readonly key: string;

  constructor(
    private readonly client: Redis,
    jobKey: string,
  ) {
    this.key = `${jobKey}:attachments`;
  }

  /** In one transaction, so that no crash leaves it without a lifetime. */
  async put(field: 'request' | 'reply', { attachment }: Packed): Promise<void> {
    if (!attachment) return;
    const { client, key } = this;
    await allOf(client.multi().hset(key, field, attachment).expire(key, LIFETIME_SECONDS));
  }

  /** A message with its arrays, or undefined if Redis has lost them. */
  async open(field: 'request' | 'reply', message: unknown): Promise<unknown> {
    if (!hasAttachment(message)) return unpack({ message });
    const attachment = await this.client.hgetBuffer(this.key, field);
    return attachment ? unpack({ message, attachment }) : undefined;
  }

  async delete(): Promise<void> {
    await this.client.del(this.key);
  }
}
