import { existsSync, readFileSync } from 'node:fs';
import { dirname, posix } from 'node:path';
import { expect } from 'chai';
import { PAGES } from './pages.js';

/** Each name that an entry exports, with the source that declares it. */
function exportsOf(entry) {
  const lists = readFileSync(entry, 'utf8').matchAll(/\{([^}]*)\} from '(.*)\.js'/g);
  return [...lists].flatMap(([, names, path]) => {
    const source = readFileSync(`${dirname(entry)}/${path}.ts`, 'utf8');
    return names.match(/\b(?!type\b)\w+/g).map((name) => ({ name, source }));
  });
}

function anchorsOf(page) {
  const headings = page.match(/^#+ .*/gm).map((line) => line.replace(/^#+ /, '').toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, '').replaceAll(' ', '-'));
}

describe('the manual', () => {
  const exported = ['src/index.ts', 'src/node/cluster/index.ts'].flatMap(exportsOf);
  const lacking = (has) => exported.filter((entry) => !has(entry)).map(({ name }) => name);

  it('lists every export in the reference', () => {
    const reference = PAGES.get('docs/reference.md');
    expect(exported).to.have.length.above(50);
    expect(lacking(({ name }) => reference.includes(`\`${name}\``))).to.deep.equal([]);
  });

  it('has a doc comment for every export', () => {
    const isCommented = ({ name, source }) =>
      new RegExp(`\\*/\\nexport (\\w+ )+${name}\\b`).test(source);
    expect(lacking(isCommented)).to.deep.equal([]);
  });

  it('links only to files and headings that exist', () => {
    const broken = [...PAGES].flatMap(([path, page]) =>
      [...page.matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)]
        .filter(([, file, anchor]) => {
          const target = file ? posix.join(dirname(path), file) : path;
          return !existsSync(target) || (anchor && !anchorsOf(PAGES.get(target)).includes(anchor));
        })
        .map(([link]) => `${path}: ${link}`),
    );
    expect(broken).to.deep.equal([]);
  });
});
