import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'acorn';
import { expect } from 'chai';

// A page that Firefox cannot parse reports nothing, and its suite would wait for a long time.
it("the test pages' scripts keep to Firefox 68's syntax", () => {
  const scripts = readdirSync('test/browser/page').map((name) => `test/browser/page/${name}`);
  const inFirefox = scripts.filter((path) => !path.endsWith('worker.js'));
  for (const path of [...inFirefox, 'test/support/run-case.js']) {
    const read = () =>
      parse(readFileSync(path, 'utf8'), { ecmaVersion: 2019, sourceType: 'module' });
    expect(read, path).not.to.throw();
  }
});
