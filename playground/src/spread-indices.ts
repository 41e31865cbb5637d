/** At most `most` indices below `length`, spread evenly. */
export function spreadIndices(length: number, most: number): number[] {
  const amount = Math.min(length, most);
  return Array.from({ length: amount }, (_, i) => Math.floor((i * length) / amount));
}
