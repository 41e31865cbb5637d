import { readFileSync } from 'node:fs';
import { expect } from 'chai';

export const RECORDS = 'test/fixtures/release/0.1.0';

export const recorded = (name) => JSON.parse(readFileSync(`${RECORDS}/${name}.json`, 'utf8'));

/** A result as JSON holds it. */
export function plain(result) {
  const replace = (_, value) => {
    if (typeof value === 'number' && !Number.isFinite(value)) return String(value);
    if (ArrayBuffer.isView(value)) return Array.from(value);
    return value?.to2DArray?.() ?? value;
  };
  return JSON.parse(JSON.stringify(result, replace));
}

/** Names as keys, so that `expectKept` allows more of them. */
export const setOf = (names) => Object.fromEntries(names.map((name) => [name, true]));

/** An object may have gained keys, and a number may differ by rounding. Nothing else may change. */
export function expectKept(now, released, place = 'result') {
  if (typeof released === 'number') {
    expect(now, place).to.be.closeTo(released, 1e-8 * Math.max(1, Math.abs(released)));
  } else if (typeof released !== 'object' || released === null) {
    expect(now, place).to.equal(released);
  } else {
    if (Array.isArray(released)) expect(now, place).to.be.an('array').of.length(released.length);
    else expect(now, place).to.be.an('object');
    for (const [key, value] of Object.entries(released)) {
      expectKept(now[key], value, `${place}.${key}`);
    }
  }
}

/** One test for each record, which `cases` must answer as the release did. */
export function itKeeps(records, cases, subject) {
  for (const [name, released] of Object.entries(recorded(records))) {
    it(name, async () => expectKept(plain(await cases[name](subject)), released));
  }
}
