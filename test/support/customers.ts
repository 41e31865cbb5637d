import { readFileSync } from 'node:fs';

/** From test/fixtures/customers/make.py. */
export const ORACLE = JSON.parse(readFileSync('test/fixtures/customers/expected.json', 'utf8'));
export const { rows: ROWS, weights: sampleWeight } = ORACLE;
export const KEYS = ['age', 'income', 'visits'];
export const START = ROWS.slice(0, 3);

export const CUSTOMERS = ROWS.map(([age, income, visits], i) => ({
  name: `c${i}`,
  age,
  income,
  visits,
}));

/** The same, with the keys in another order, and one more number. */
export const SHUFFLED = ROWS.map(([age, income, visits], id) => ({ visits, id, income, age }));
