import { expect } from 'chai';

const flat = (value) => (typeof value === 'number' ? [value] : Array.from(value).flatMap(flat));

/** Each number is within `tolerance` of the expected one, relative to the larger of that and `floor`. */
export function expectClose(actual, expected, tolerance, floor = 1) {
  const [got, want] = [flat(actual), flat(expected)];
  expect(got).to.have.length(want.length);
  const allowed = (i) => tolerance * Math.max(Math.abs(want[i]), floor);
  const worst = want.findIndex((value, i) => !(Math.abs(got[i] - value) <= allowed(i)));
  if (worst >= 0)
    expect.fail(`entry ${worst} is ${got[worst]}, not ${want[worst]} ± ${allowed(worst)}`);
}

export async function rejection(promise) {
  return promise.then(
    () => expect.fail('expected a rejection'),
    (error) => error,
  );
}

export async function expectRejection(promise, name, message) {
  const error = await rejection(promise);
  expect(error.name, error.message).to.equal(name);
  expect(error.message).to.match(message);
}

export function expectInputError(call, message) {
  expect(call).to.throw(message).with.property('name', 'InputError');
}
