import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { FIREFOX_68 } from '../../scripts/browsers.js';
import { need } from '../support/need.js';

const SOFTWARE_GPU = ['--enable-unsafe-webgpu', '--enable-unsafe-swiftshader'];

/** One Chromium for the enclosing suite. `open(url)` resolves to a page, which has a `close`. */
export function useChromium(args = SOFTWARE_GPU) {
  let browser;
  before(async function () {
    const onPath = spawnSync('which', ['chromium'], { encoding: 'utf8' }).stdout?.trim();
    const executablePath = process.env.CHROMIUM ?? onPath;
    need(this, executablePath, 'There is no Chromium. Install it, or set CHROMIUM to its path.');
    browser = await chromium.launch({
      executablePath,
      args,
      // It cannot start its sandbox as root.
      chromiumSandbox: process.getuid?.() !== 0,
    });
  });
  after(() => browser?.close());
  return {
    async open(url, options) {
      const page = await browser.newPage(options);
      await page.goto(url);
      return page;
    },
  };
}

const FIREFOX_PREFERENCES = {
  'webgl.force-enabled': true,
  'dom.max_script_run_time': 0,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.policy.dataSubmissionEnabled': false,
  'network.captive-portal-service.enabled': false,
  // So old a browser should reach nothing but the test's own server.
  'network.dns.disabled': true,
};

/** Playwright cannot drive so old a Firefox, so each page is a process, and reports by itself. */
export function useFirefox68() {
  before(function () {
    const remedy =
      'There is no Firefox 68. On Linux, install micromamba and run this again, ' +
      'or set FIREFOX_68 to the path of its firefox.';
    need(this, FIREFOX_68, remedy);
  });
  return {
    open(url) {
      const profile = mkdtempSync(join(tmpdir(), 'gpu-em-firefox-'));
      const lines = Object.entries(FIREFOX_PREFERENCES).map(
        ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`,
      );
      writeFileSync(join(profile, 'user.js'), lines.join('\n'));
      // Not headless, which has no WebGL. Its content processes crash on today's C libraries.
      const firefox = spawn(FIREFOX_68, ['--no-remote', '--profile', profile, url], {
        env: { ...process.env, HOME: profile, MOZ_FORCE_DISABLE_E10S: '1' },
        stdio: 'ignore',
      });
      const exited = once(firefox, 'exit');
      return {
        exited,
        async close() {
          firefox.kill('SIGKILL');
          await exited;
          rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
        },
      };
    },
  };
}
