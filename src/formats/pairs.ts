// How a line of a parallel text is taken apart.

/** As in fast_align, a no-break space is part of its token. */
export function tokensOf(side = ''): string[] {
  return side.normalize().match(/[^ \t\r]+/g) ?? [];
}

/** Splits a line at a ` ||| ` between spaces if it has one, since a token may hold bars too. */
export function partsOf(line: string): string[] {
  const spaced = line.split(/(?<=^|[ \t])\|\|\|(?=$|[ \t])/);
  if (spaced.length > 1) return spaced;
  return line.split(line.includes('|||') ? '|||' : '\t');
}

/** Where no columns are chosen, tabs may pad a line or line up its two sentences. */
export function sidesOf(line: string): string[] {
  const parts = partsOf(line);
  if (parts.length <= 2 || line.includes('|||')) return parts;
  const sides = line.split(/\t+/);
  return sides.length > 2 ? line.trim().split(/\t+/) : sides;
}
