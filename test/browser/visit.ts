import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { buildSync } from 'esbuild';
import { serve } from './serve.js';

export const LEGACY = JSON.parse(readFileSync('package.json', 'utf8')).unpkg;

const FILES = {
  '/gpu-em.js': () => readFileSync(LEGACY),
  '/run-case.js': () => readFileSync('test/support/run-case.js'),
  '/core-js.js': () =>
    buildSync({ entryPoints: ['core-js/stable'], bundle: true, write: false }).outputFiles[0].text,
};

/**
 * Opens a page that loads the scripts of page/ named in `before`, then the ES5 bundle, and resolves
 * to what a scenario of page/scenarios.js returns there.
 */
export async function visit(browser, scenario, input, { before = [], headers = {} } = {}) {
  const tags = [...before, 'gpu-em'].map((name) => `<script src="/${name}.js"></script>`);
  const html = `<!doctype html>${tags.join('')}<script type="module" src="/main.js"></script>`;
  let report;
  const reported = new Promise((resolve) => {
    report = resolve;
  });
  const server = await serve(async (request, response) => {
    const { url } = request;
    const type = url === '/' ? 'text/html' : 'text/javascript';
    response.writeHead(200, { 'content-type': type, ...headers });
    if (url === '/') response.write(html);
    else if (url === '/job') response.write(JSON.stringify({ scenario, input }));
    else if (url === '/report') report(JSON.parse(await text(request)));
    else if (url in FILES) response.write(FILES[url]());
    else if (/^\/[\w-]+\.js$/.test(url)) response.write(readFileSync(`test/browser/page${url}`));
    response.end();
  });
  const page = await browser.open(server.url);
  page.exited?.then(([status]) => report({ error: `The browser exited with status ${status}.` }));
  try {
    const { result, error } = await reported;
    if (error) throw new Error(error);
    return result;
  } finally {
    await page.close();
    server.close();
  }
}
