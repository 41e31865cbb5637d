declare module 'lz4js' {
  /** Decodes `length` bytes from `start` into `output` at `filled`, and returns the new `filled`. */
  export function decompressBlock(
    input: Uint8Array,
    output: Uint8Array,
    start: number,
    length: number,
    filled: number,
  ): number;
}
