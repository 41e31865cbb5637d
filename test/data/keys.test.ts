import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect } from 'chai';
import { useFolder } from '../support/command.js';

const PROGRAM = `
import { GaussianMixture, KMeans, load, MeanShift, selectMixture, upload } from 'gpu-em';

interface Customer { id: string; age: number; income?: number | null; length: number }
declare const customers: Customer[];

const gmm = await new GaussianMixture({ columns: ['age', 'income'] }).fit(customers);
const names: ('age' | 'income')[] | undefined = gmm.featureNames;
const general: GaussianMixture = gmm;
gmm.predictOne(customers[0]);
gmm.predictOne([41, 5e4]);
gmm.scoreOne({ age: 41 });
gmm.scoreOne({ id: 7, age: 41, income: null });
await gmm.predict(() => [customers]);
await gmm.predict(await upload(customers));
await gmm.fit([[41, 5e4]]);
await gmm.predictProba(customers);
// @ts-expect-error
gmm.predictOne({ agee: 41, income: 5e4 });
// @ts-expect-error
gmm.scoreOne({ agee: 41 });
// @ts-expect-error
await new KMeans({ columns: ['age', 'incom'] }).fit(customers);
// @ts-expect-error
await new MeanShift({ columns: ['height'] }).fitPredict(customers);
// @ts-expect-error
await new KMeans().fit([['1', '2']]);
// @ts-expect-error
(await selectMixture(customers, { columns: ['age'] })).best.predictOne({ agee: 41 });

(await new KMeans().fit(customers)).predictOne({ anything: 1 });
load(JSON.stringify(gmm)).predictOne({ age: 41, income: null });
await load('').predict(customers);
await load('').fit([[1]]);
`;

describe("the types of a model's keys", () => {
  const folder = useFolder();

  it('follow its columns, and catch a misspelt one', () => {
    mkdirSync(folder.path('node_modules'));
    symlinkSync(resolve('.'), folder.path('node_modules/gpu-em'), 'junction');
    folder.write('program.mts', PROGRAM);
    const flags = '--strict --noEmit --skipLibCheck --module nodenext --target es2022 program.mts';
    const { status, stdout } = spawnSync(
      process.execPath,
      [resolve('node_modules/typescript/bin/tsc'), ...flags.split(' ')],
      { cwd: folder.path(), encoding: 'utf8' },
    );
    expect(status, stdout).to.equal(0);
  });
});
