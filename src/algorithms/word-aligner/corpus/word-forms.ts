/** The options that make one word of several spellings. */
export interface WordForm {
  readonly lowercase: boolean;
  readonly prefix?: number;
}

export function firstLetters(word: string, letters: number): string {
  return word.length > letters ? Array.from(word).slice(0, letters).join('') : word;
}

/** The word that a token counts as. In lower case, an accent may be part of its letter or follow it. */
export function formOf(token: string, { lowercase, prefix = Infinity }: WordForm): string {
  return firstLetters(lowercase ? token.toLowerCase().normalize() : token, prefix);
}

export function withoutAccents(word: string): string {
  return word.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
}
