import { add, normalized } from './textbook-aligner.js';

const REACH = 7;
const sumOf = (values) => values.reduce((sum, value) => sum + value, 0);
const kindOf = (jump) => REACH + Math.max(-REACH, Math.min(jump, REACH));

/** Every list of m links to positions from `least` to n. 0 is the empty word. */
const pathsOf = (least, n, m) =>
  m === 0
    ? [[]]
    : pathsOf(least, n, m - 1).flatMap((path) =>
        Array.from({ length: n + 1 - least }, (_, i) => [...path, least + i]),
      );

function transition(jumps, n, from, to) {
  const kinds = Array.from({ length: n }, (_, i) => kindOf(i + 1 - from));
  const alike = kinds.filter((kind) => kind === kindOf(to - from)).length;
  return jumps[kindOf(to - from)] / alike / sumOf([...new Set(kinds)].map((kind) => jumps[kind]));
}

const keyOf = ([given, generated], i, j) => `${given[i - 1] ?? null} ${generated[j]}`;

/** A pair's probability, its posteriors by [j][i] and its expected jumps, by listing every alignment. */
function enumerate(pair, { t, jumps }, useNull, p0) {
  const [n, m] = pair.map((side) => side.length);
  const positions = [...Array(n + 1).keys()];
  const moves =
    jumps && positions.map((from) => positions.map((to) => transition(jumps, n, from, to)));
  const words = positions.map((i) =>
    pair[1].map((_, j) => (t ? (t.get(keyOf(pair, i, j)) ?? 1e-18) : 1)),
  );
  const paths = pathsOf(useNull ? 0 : 1, n, m).map((links) => {
    let [probability, last] = [1, 0];
    const kinds = [];
    links.forEach((i, j) => {
      if (jumps) probability *= i === 0 ? p0 : (1 - p0) * moves[last][i];
      probability *= words[i][j];
      if (i > 0) kinds.push(kindOf(i - last));
      last = i || last;
    });
    return { links, kinds, probability };
  });
  const total = sumOf(paths.map(({ probability }) => probability));
  const posteriors = pair[1].map(() => Array(n + 1).fill(0));
  const taken = Array(2 * REACH + 1).fill(0);
  for (const { links, kinds, probability } of paths) {
    for (const [j, i] of links.entries()) posteriors[j][i] += probability / total;
    for (const kind of kinds) taken[kind] += probability / total;
  }
  return { total, posteriors, taken };
}

/** The HMM by enumeration, forward or with both directions in agreement. */
export function textbookHmm(pairs, { maxIter, ibm1Iter, direction, useNull = true }) {
  let ways = direction === 'both' ? [{}, {}] : [{}];
  const turned = (pair, way) => (way === 0 ? pair : pair.toReversed());
  const infer = (pair) =>
    ways.map((way, k) => enumerate(turned(pair, k), way, useNull, useNull ? 0.2 : 0));
  for (let update = 0; update < ibm1Iter + maxIter; update++) {
    if (update === ibm1Iter)
      for (const way of ways)
        way.jumps = Array.from({ length: 2 * REACH + 1 }, (_, kind) =>
          Math.exp(-0.3 * Math.abs(kind - kindOf(1))),
        );
    const inferred = pairs.map(infer);
    ways = ways.map(({ jumps }, k) => {
      const counts = new Map();
      inferred.forEach((both, n) => {
        both[k].posteriors.forEach((column, j) => {
          for (let i = useNull ? 0 : 1; i < column.length; i++) {
            const opposite = both[1 - k]?.posteriors[i - 1]?.[j + 1] ?? 1;
            add(counts, keyOf(turned(pairs[n], k), i, j), column[i] * opposite);
          }
        });
      });
      const taken = jumps?.map((_, kind) => sumOf(inferred.map((both) => both[k].taken[kind])));
      return {
        t: normalized(counts, 0),
        jumps: taken?.map((count) => Math.max(count / sumOf(taken), 1e-4)),
      };
    });
  }
  return { t: ways[0].t, infer };
}
