/** The options that make one word of several spellings. */
export interface WordForm {
  readonly lowercase: boolean;
  readonly prefix?: number;
}

export function firstLetters(word: string, letters: number): string {
  if (word.length <= letters) return word;
  const start = word.slice(0, letters);
  // Only a letter of two code units needs the slow way.
  return /[\ud800-\udbff]/.test(start) ? Array.from(word).slice(0, letters).join('') : start;
}

/** The word that a token counts as. In lower case, an accent may be part of its letter or follow it. */
export function formOf(token: string, { lowercase, prefix = Infinity }: WordForm): string {
  return firstLetters(lowercase ? token.toLowerCase().normalize() : token, prefix);
}

export function withoutAccents(word: string): string {
  return word.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
}
