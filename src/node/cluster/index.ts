export { connect } from './connect.js';
export type { ConnectOptions, RedisChoice, ServeOptions, Shard } from './options.js';
export { type ServedShard, type Server, serve } from './serve.js';
