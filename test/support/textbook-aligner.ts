/** ψ(x), from its series: slow, and independent of the library's. */
function digamma(x) {
  let sum = Math.log(x + 1000 - 0.5);
  for (let k = 0; k < 1000; k++) sum -= 1 / (x + k);
  return sum;
}

export const add = (map, key, amount) => map.set(key, (map.get(key) ?? 0) + amount);

export function normalized(counts, alpha) {
  const totals = new Map();
  const rowOf = (key) => key.slice(0, key.lastIndexOf(' '));
  for (const [key, count] of counts) add(totals, rowOf(key), count + alpha);
  const value = (count, total) =>
    alpha ? Math.exp(digamma(count + alpha) - digamma(total)) : count / total;
  return new Map(
    [...counts].map(([key, count]) => [key, Math.max(value(count, totals.get(rowOf(key))), 1e-18)]),
  );
}

/** The three models as their papers state them, over maps with string keys, at a fixed tension. */
export function textbookAligner(
  pairs,
  { model, maxIter, ibm1Iter = 0, useNull = true, tension = 4 },
) {
  let [t, a] = [undefined, undefined];
  const candidates = ([source, target], j) => {
    const [n, m] = [source.length, target.length];
    const falloffs = source.map((_, i) => Math.exp(-tension * Math.abs((i + 1) / n - (j + 1) / m)));
    const total = falloffs.reduce((sum, value) => sum + value);
    const p0 = useNull ? 0.08 : 0;
    return [...(useNull ? [-1] : []), ...source.keys()].map((i) => {
      const [word, place] = [`${source[i] ?? null} ${target[j]}`, `${n} ${m} ${j} ${i}`];
      const diagonal = i < 0 ? p0 : ((1 - p0) * falloffs[i]) / total;
      const prior = model === 'diagonal' ? diagonal : (a?.get(place) ?? 1 / (n + Number(useNull)));
      return { i, word, place, score: prior * (t?.get(word) ?? 1) };
    });
  };
  const sumOf = (cells) => cells.reduce((sum, { score }) => sum + score, 0);
  for (let update = 0; update < ibm1Iter + maxIter; update++) {
    const [words, places] = [new Map(), new Map()];
    for (const cells of pairs.flatMap((pair) => pair[1].map((_, j) => candidates(pair, j)))) {
      for (const { word, place, score } of cells) {
        add(words, word, score / sumOf(cells));
        add(places, place, score / sumOf(cells));
      }
    }
    t = normalized(words, model === 'diagonal' ? 0.01 : 0);
    if (model === 'ibm2' && update >= ibm1Iter) a = normalized(places, 0);
  }
  const score = (pair) =>
    pair[1].reduce((sum, _, j) => sum + Math.log(sumOf(candidates(pair, j))), 0);
  return { t, candidates, score };
}
