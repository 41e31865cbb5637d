import { expect } from 'chai';
import { MeanShift } from '../../src/index.js';
import { quiet } from './data.js';
import { expectClose } from './expect.js';

async function watch(options, data, sampleWeight) {
  const [objectives, points] = [[], []];
  const onProgress = async ({ objective, parameters }) => {
    objectives.push(objective);
    points.push((await parameters()).points);
  };
  const model = await new MeanShift(options).fit(data, { ...quiet, sampleWeight, onProgress });
  return { model, objectives, points };
}

/** Holds every point at every iteration against the CPU's. Returns the model. */
export async function expectFollowsCpu(backend, options, data, sampleWeight) {
  const exact = await watch({ ...options, backend: 'cpu' }, data, sampleWeight);
  const actual = await watch({ ...options, backend }, data, sampleWeight);
  expect(actual.model.nIter).to.equal(exact.model.nIter);
  expectClose(actual.objectives, exact.objectives, 1e-4);
  expectClose(actual.points, exact.points, 1e-4);
  return actual.model;
}
