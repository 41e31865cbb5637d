import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { expect } from 'chai';
import { HOSTS } from '../../scripts/hosts.js';
import { expectPageFits } from './page.js';
import { expectReport, nativeBackends } from './servers.js';

/** Next would send telemetry, and ask the registry about a lockfile that does not name it. */
const OFFLINE = { NEXT_TELEMETRY_DISABLED: '1', NEXT_IGNORE_INCORRECT_LOCKFILE: '1' };

const FILES = {
  'layout.js': 'export default ({ children }) => <html><body>{children}</body></html>;',
  'page.js': `'use client';
    import { KMeans } from 'gpu-em';
    import '../src/page.js';
    export default () => <p>{typeof KMeans}</p>;`,
  'report/route.js': `import { report } from '../../src/report.js';
    export const GET = async () => Response.json(await report());`,
};

const NEXT = 'node_modules/next/dist/bin/next';

/** Resolves to the address of a server that is starting. */
function addressOf(server) {
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk) => {
      output += chunk;
      if (/Ready/.test(output)) resolve(/http:\/\/127\.0\.0\.1:\d+/.exec(output)[0]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    server.on('exit', () => reject(new Error(output)));
  });
}

export function testNext(project, browser, { natives }) {
  it("runs in Next's client page and on its server", async () => {
    for (const name of ['next', 'react', 'react-dom']) project.link(name, HOSTS);
    mkdirSync(project.path('app/report'), { recursive: true });
    for (const [name, code] of Object.entries(FILES)) project.write(`app/${name}`, code);
    const built = await project.run(
      'sh',
      ['-c', `"$0" ${NEXT} build 2>&1`, process.execPath],
      OFFLINE,
    );
    expect(built).to.contain('Compiled successfully');

    const server = spawn(process.execPath, [NEXT, 'start', '-H', '127.0.0.1', '-p', '0'], {
      cwd: project.folder,
      env: { ...process.env, ...OFFLINE },
    });
    const exited = once(server, 'exit');
    try {
      const url = await addressOf(server);
      const report = await (await fetch(new URL('/report', url))).json();
      expectReport(report, natives ? await nativeBackends() : []);
      const page = await browser.open(url);
      await page.waitForFunction('window.runCase', undefined, { timeout: 120_000 });
      await expectPageFits(page);
      await page.close();
    } finally {
      server.kill('SIGKILL');
      await exited;
    }
  });
}
