/** Words by their numbers, and back. */
export class Vocabulary {
  private readonly numbers = new Map<string, number>();

  constructor(readonly words: readonly string[]) {
    words.forEach((word, number) => {
      this.numbers.set(word, number);
    });
  }

  /** −1 for an unknown word. */
  numberOf(word: string): number {
    return this.numbers.get(word) ?? -1;
  }
}
