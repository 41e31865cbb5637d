/** Reads 3 or 2-10 as a list of numbers. It is undefined unless they all lie from 1 to `most`. */
export function readRange(text: string, most: number): number[] | undefined {
  const [from, to = from] = /^\d+(-\d+)?$/.test(text) ? text.split('-').map(Number) : [0];
  if (from < 1 || to < from || to > most) return undefined;
  return Array.from({ length: to - from + 1 }, (_, step) => from + step);
}

/** A user's text, cut short and quoted for a message. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

/** The first names of what may be thousands, for a message. */
export function listed(names: readonly string[]): string {
  return names.slice(0, 20).join(', ') + (names.length > 20 ? ', …' : '');
}
