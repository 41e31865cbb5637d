import { analyse } from 'chardet';

/** How much of a text's start decides its encoding. */
export const ENCODING_BYTES = 2 ** 17;

/**
 * A few accents are too little to choose among code pages, so only Unicode is detected. chardet has
 * no option for that, and its first choice for a short UTF-8 text is often Latin-1.
 */
export function encodingOf(start: Uint8Array): string {
  const unicode = analyse(start).find(
    ({ name, confidence }) => name === 'UTF-8' || (name.startsWith('UTF') && confidence === 100),
  );
  return unicode?.name ?? 'Windows-1252';
}
