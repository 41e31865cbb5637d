import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** Numbers from 0 to 1. They are the same each time, so the same data gives the same picture. */
export function seededRandom(): () => number {
  const generator = xoroshiro128plus(1);
  // Its first draws still show the seed.
  generator.jump();
  return () => uniformFloat64(generator);
}

/** A random choice of up to `most` indices below `length`, in order (Knuth's algorithm S). */
export function sampleIndices(length: number, most: number): number[] {
  const random = seededRandom();
  const indices: number[] = [];
  for (let i = 0; i < length; i++) {
    if (random() * (length - i) < most - indices.length) indices.push(i);
  }
  return indices;
}
