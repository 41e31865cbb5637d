/** Words by their numbers, and back. */
export class Vocabulary {
  private readonly numbers = new Map<string, number>();

  constructor(readonly words: readonly string[]) {
    words.forEach((word, number) => {
      this.numbers.set(word, number);
    });
  }

  /** All unknown words have the number after the last word's. */
  numberOf(word: string): number {
    return this.numbers.get(word) ?? this.words.length;
  }
}
