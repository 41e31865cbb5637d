import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { attachmentKey, type Connection, LIFETIME_SECONDS, repliesKey } from './redis.js';

/** A read ends after this long even if nothing comes. */
const READ_MILLISECONDS = 1000;

const RETRY_MILLISECONDS = 100;

/** An entry of the stream has one field, which is named after its job. */
type Entry = [id: Buffer, field: [job: Buffer, reply: Buffer]];

/**
 * The keys of one call, for all its shards: a stream of replies, and the requests' attachments.
 * Bytes are far cheaper here than in a job, which BullMQ copies as text through Lua.
 */
export class Mailbox {
  readonly id = randomUUID();
  private readonly stream = repliesKey(this.id);
  private readonly reader: Redis;
  private readonly receivers = new Map<string, (reply: Buffer) => void>();
  /** Those of this round, by their ids. */
  private readonly attachments = new Map<string, Buffer>();
  private hasStream = false;
  private isClosed = false;
  private lastRead = '0';
  private reading?: Promise<void>;

  constructor(private readonly connection: Connection) {
    this.reader = connection.client
      .duplicate({ replyMapping: 'legacy' })
      .on('error', () => undefined);
    void this.readUntilClosed();
  }

  /** Passes on the job's first reply. The first job of a round clears away the last round. */
  async expect(job: string, receive: (reply: Buffer) => void): Promise<void> {
    const isFirst = this.receivers.size === 0;
    this.receivers.set(job, receive);
    if (!isFirst) return;
    const { connection, stream } = this;
    const { client } = connection;
    const attached = this.takeAttachmentKeys();
    await Promise.all([
      connection.expire(stream),
      this.hasStream ? client.xtrim(stream, 'MAXLEN', 0) : this.knock(),
      attached.length > 0 && client.del(attached),
    ]);
  }

  awaits(job: string): boolean {
    return this.receivers.has(job);
  }

  forget(job: string): void {
    this.receivers.delete(job);
  }

  /** Most rounds send the same arrays to every shard, so equal bytes share one key. */
  attach(bytes: Buffer): { id: string; stored?: Promise<unknown> } {
    for (const [id, other] of this.attachments) if (other.equals(bytes)) return { id };
    const id = randomUUID();
    this.attachments.set(id, bytes);
    return { id, stored: this.store(id, bytes) };
  }

  /** Starts the lifetimes of its keys anew. */
  renew(): Promise<void> {
    return this.connection.expire(this.stream, ...[...this.attachments.keys()].map(attachmentKey));
  }

  /** Passes on all the replies that Redis has now, however long they take to arrive. */
  async catchUp(): Promise<void> {
    // The read in hand may have been answered before the latest of them came.
    for (let reads = 0; reads < 2 && !this.isClosed; reads++) {
      await Promise.all([this.reading, this.knock()]);
    }
  }

  /** Puts back the attachments that Redis has lost. */
  async restore(): Promise<void> {
    const { client } = this.connection;
    for (const [id, bytes] of this.attachments) {
      const isKept = await client.exists(attachmentKey(id));
      if (!isKept && this.attachments.has(id)) await this.store(id, bytes);
    }
  }

  /** Workers never make the stream, so a reply that comes after this is dropped. */
  async close(): Promise<void> {
    this.isClosed = true;
    this.reader.disconnect();
    await this.connection.client.del(this.stream, ...this.takeAttachmentKeys());
  }

  private store(id: string, bytes: Buffer): Promise<unknown> {
    return this.connection.client.set(attachmentKey(id), bytes, 'EX', LIFETIME_SECONDS);
  }

  private takeAttachmentKeys(): string[] {
    const keys = [...this.attachments.keys()].map(attachmentKey);
    this.attachments.clear();
    return keys;
  }

  /** An entry for no job. It makes the stream if need be, and ends the read in hand. */
  private knock(): Promise<unknown> {
    const { connection, stream } = this;
    this.hasStream = true;
    return Promise.all([connection.expire(stream), connection.client.xadd(stream, '*', '', '')]);
  }

  private async readUntilClosed(): Promise<void> {
    while (!this.isClosed) {
      this.reading = this.read();
      // Trouble that lasts shows in `catchUp`.
      await this.reading.catch(() => sleep(RETRY_MILLISECONDS, undefined, { ref: false }));
    }
  }

  private async read(): Promise<void> {
    const { reader, stream, lastRead } = this;
    const found = await reader.xreadBuffer('BLOCK', READ_MILLISECONDS, 'STREAMS', stream, lastRead);
    for (const [id, [name, reply]] of (found?.[0][1] ?? []) as Entry[]) {
      const job = name.toString();
      this.lastRead = id.toString();
      this.receivers.get(job)?.(reply);
      this.forget(job);
    }
  }
}
