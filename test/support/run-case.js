/**
 * Fits a reference case, and reads each result that it expects, as plain data.
 * It uses nothing but its arguments, so that browsers can be sent its source.
 */
export async function runCase(library, { algorithm, options, rows, expected }) {
  const model = await new library[algorithm](options).fit(rows, { onWarning() {} });
  const head = rows.slice(0, 20);
  const readers = {
    labels: async () => Array.from(model.labels || (await model.predict(rows))),
    scoreSamples: async () => Array.from(await model.scoreSamples(head)),
    proba: async () => (await model.predictProba(head)).to2DArray(),
    memberships: async () => (await model.memberships(head)).to2DArray(),
    estimateBandwidth: () =>
      library.estimateBandwidth(rows, {
        quantile: expected.estimateBandwidth.quantile,
        backend: options.backend,
      }),
    minScore: () => model.score(rows),
  };
  const results = { backend: model.backend };
  for (const name of Object.keys(expected)) {
    if (readers[name]) results[name] = await readers[name]();
    else results[name] = typeof model[name] === 'function' ? await model[name](rows) : model[name];
  }
  return results;
}
