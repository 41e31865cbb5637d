// Bytes as text. Base64 writes a run of bytes in three ways, by its place, so it gzips far worse.

/** A byte's last digit is one of those from `(` to `[`, which no string needs to escape. */
const ZERO = 40;
const BASE = 52;
/** Its first digit, unless that is 0, is a letter from `a`. */
const HIGH_ZERO = 96;

export function toText(bytes: Uint8Array): string {
  const digitsOf = (byte: number): string =>
    (byte < BASE ? '' : String.fromCharCode(HIGH_ZERO + Math.floor(byte / BASE))) +
    String.fromCharCode(ZERO + (byte % BASE));
  return Array.from(bytes, digitsOf).join('');
}

export function fromText(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const digit = text.charCodeAt(i);
    if (digit > HIGH_ZERO) bytes[length] = (digit - HIGH_ZERO) * BASE;
    else bytes[length++] += digit - ZERO;
  }
  return bytes.subarray(0, length);
}
