/** A colour as CSS writes it, from red, green and blue as whole numbers from 0 to 255. */
export function hexOf([red, green, blue]: readonly number[]): string {
  return `#${((1 << 24) | (red << 16) | (green << 8) | blue).toString(16).slice(1)}`;
}
