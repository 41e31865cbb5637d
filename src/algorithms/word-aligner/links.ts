import { count, describe, InputError } from '../../core/errors.js';
import { oneOf, parse } from '../../core/schema.js';

/** [source index, target index], counted from 0. */
export type Link = [number, number];

export const HEURISTICS = [
  'intersect',
  'union',
  'grow-diag',
  'grow-diag-final',
  'grow-diag-final-and',
] as const;

/** How `symmetrize` merges two directions. */
export type Heuristic = (typeof HEURISTICS)[number];

/** Links made by people for one pair. Sure links count as possible, listed there or not. */
export interface GoldLinks {
  readonly sure: readonly Link[];
  readonly possible?: readonly Link[];
}

/** The alignment error rate, precision and recall, as Och and Ney define them. */
export interface AlignmentScores {
  readonly aer: number;
  readonly precision: number;
  readonly recall: number;
}

/** A link is held as source · SPAN + target, so that links sort and compare as numbers. */
const SPAN = 2 ** 15;
const NEIGHBOURS = [-SPAN - 1, -SPAN, -SPAN + 1, -1, 1, SPAN - 1, SPAN, SPAN + 1];

const keyOf = (source: number, target: number): number => source * SPAN + target;
const sourceOf = (key: number): number => Math.floor(key / SPAN);
const targetOf = (key: number): number => key % SPAN;
const ascending = (keys: Iterable<number>): number[] => Array.from(keys).sort((a, b) => a - b);

/**
 * Collects a pair's links in a buffer that is reused, so that only the final arrays are allocated.
 */
export class LinkList {
  private readonly keys: Int32Array;
  private length = 0;

  constructor(most: number) {
    this.keys = new Int32Array(most);
  }

  add(source: number, target: number): void {
    this.keys[this.length++] = keyOf(source, target);
  }

  sortWithoutRepeats(): void {
    const keys = this.keys.subarray(0, this.length).sort();
    this.length = 0;
    for (let at = 0; at < keys.length; at++)
      if (at === 0 || keys[at] !== keys[at - 1]) keys[this.length++] = keys[at];
  }

  /** Returns the links, and forgets them. */
  take(): Link[] {
    const links = Array<Link>(this.length);
    for (let at = 0; at < links.length; at++)
      links[at] = [sourceOf(this.keys[at]), targetOf(this.keys[at])];
    this.length = 0;
    return links;
  }
}

function keysOf(links: readonly Link[], name: string): Set<number> {
  const isIndex = (index: number): boolean =>
    Number.isInteger(index) && index >= 0 && index < SPAN - 1;
  if (!Array.isArray(links))
    throw new InputError(`${name} is ${describe(links)}. Give an array of links.`);
  return new Set(
    Array.from(links, (link: Link, at) => {
      if (Array.isArray(link) && link.length === 2 && link.every(isIndex)) return keyOf(...link);
      throw new InputError(
        `${name}[${at}] is no link. Give [source index, target index], each from 0 to ${SPAN - 2}.`,
      );
    }),
  );
}

/**
 * Grows the intersection of the two directions, as Koehn, Och and Marcu describe. Links are visited
 * in the same order as in fast_align's atools.
 */
function grow(
  forward: Set<number>,
  reverse: Set<number>,
  union: number[],
  heuristic: Heuristic,
): Set<number> {
  const [links, sources, targets] = [new Set<number>(), new Set<number>(), new Set<number>()];
  const freeEnds = (key: number): number =>
    Number(!sources.has(sourceOf(key))) + Number(!targets.has(targetOf(key)));
  const addEach = (keys: number[], wanted: (key: number) => boolean): boolean => {
    const before = links.size;
    for (const key of keys) {
      if (!wanted(key)) continue;
      links.add(key);
      sources.add(sourceOf(key));
      targets.add(targetOf(key));
    }
    return links.size > before;
  };
  addEach(union, (key) => forward.has(key) && reverse.has(key));
  const adjoins = (key: number): boolean =>
    freeEnds(key) > 0 && NEIGHBOURS.some((step) => links.has(key + step));
  for (let grew = heuristic !== 'intersect'; grew; ) grew = addEach(union, adjoins);
  if (heuristic === 'grow-diag-final' || heuristic === 'grow-diag-final-and') {
    const needed = heuristic === 'grow-diag-final' ? 1 : 2;
    for (const side of [forward, reverse])
      addEach(ascending(side), (key) => freeEnds(key) >= needed);
  }
  return links;
}

/** Merges the links that the two directions found for one pair. Both are source-first. */
export function symmetrize(
  forward: readonly Link[],
  reverse: readonly Link[],
  heuristic: Heuristic = 'grow-diag-final-and',
): Link[] {
  if (HEURISTICS.indexOf(heuristic) < 0)
    parse('symmetrize', { heuristic: oneOf(HEURISTICS) }, { heuristic }, 'argument');
  const [first, second] = [keysOf(forward, 'forward'), keysOf(reverse, 'reverse')];
  const union = ascending(new Set(Array.from(first).concat(Array.from(second))));
  const keys = heuristic === 'union' ? union : ascending(grow(first, second, union, heuristic));
  return keys.map((key) => [sourceOf(key), targetOf(key)]);
}

/** Compares predicted links with gold ones, over all the pairs together. */
export function alignmentErrorRate(
  predicted: readonly (readonly Link[])[],
  gold: readonly GoldLinks[],
): AlignmentScores {
  if (!Array.isArray(predicted) || !Array.isArray(gold) || predicted.length !== gold.length) {
    const size = (list: unknown): string =>
      Array.isArray(list) ? count(list.length, 'pair') : describe(list);
    throw new InputError(
      `predicted is ${size(predicted)}, and gold is ${size(gold)}. Give arrays of the same pairs.`,
    );
  }
  const sums = { found: 0, sure: 0, foundSure: 0, foundPossible: 0 };
  gold.forEach((truth: GoldLinks | undefined, pair) => {
    const found = keysOf(predicted[pair] as Link[], `predicted[${pair}]`);
    const sure = keysOf(truth?.sure as Link[], `gold[${pair}].sure`);
    const possible = keysOf(truth?.possible ?? [], `gold[${pair}].possible`);
    sums.found += found.size;
    sums.sure += sure.size;
    found.forEach((key) => {
      sums.foundSure += Number(sure.has(key));
      sums.foundPossible += Number(sure.has(key) || possible.has(key));
    });
  });
  // A share of no links counts as perfect.
  const share = (part: number, whole: number): number => (whole > 0 ? part / whole : 1);
  return {
    aer: 1 - share(sums.foundSure + sums.foundPossible, sums.found + sums.sure),
    precision: share(sums.foundPossible, sums.found),
    recall: share(sums.foundSure, sums.sure),
  };
}
