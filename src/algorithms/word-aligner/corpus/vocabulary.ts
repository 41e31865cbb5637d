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

  /** The rows or columns that the empty word, and then these words, have in a table. */
  linesOf(words: readonly string[]): Int32Array {
    const lines = new Int32Array(words.length + 1);
    words.forEach((word, at) => {
      lines[at + 1] = this.numberOf(word) + 1;
    });
    return lines;
  }
}
