import type { Redis } from 'ioredis';
import { hasAttachment, type Packed, unpack } from './packing.js';
import { LIFETIME_SECONDS } from './redis.js';

type Side = 'request' | 'reply';

/** The attachments of one job, in keys beside it. */
export class Attachments {
  constructor(
    private readonly client: Redis,
    private readonly jobKey: string,
  ) {}

  keyOf(side: Side): string {
    return `${this.jobKey}:${side}`;
  }

  async put(side: Side, { attachment }: Packed): Promise<void> {
    if (attachment) await this.client.set(this.keyOf(side), attachment, 'EX', LIFETIME_SECONDS);
  }

  /** A message with its arrays, or undefined if Redis has lost them. */
  async open(side: Side, message: unknown): Promise<unknown> {
    if (!hasAttachment(message)) return unpack({ message });
    const attachment = await this.client.getBuffer(this.keyOf(side));
    return attachment ? unpack({ message, attachment }) : undefined;
  }

  async delete(): Promise<void> {
    await this.client.del(this.keyOf('request'), this.keyOf('reply'));
  }
}
