export type Pair = [source: string[], target: string[]];

/** Reads fast_align's format, or a tab between the sides, as a spreadsheet pastes them. */
export function readPairs(text: string): Pair[] {
  return text.split('\n').flatMap((line, i): Pair[] => {
    if (!line.trim()) return [];
    const sides = line.split(line.includes('|||') ? '|||' : '\t');
    if (sides.length !== 2) {
      throw new Error(
        `Line ${i + 1} needs one ||| between its two languages: ${line.slice(0, 80)}`,
      );
    }
    const [source, target] = sides.map((side) => side.match(/\S+/g) ?? []);
    return [[source, target]];
  });
}
